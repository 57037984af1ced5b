"""A table as a matrix with no gaps, for methods that measure distances or fit lines.

The first `known` rows set every centre and scale, so they come out the same whichever rows follow.
"""

import numpy as np

from labelsieve.arrays import Floats
from labelsieve.learning.matrix import FeatureMatrix

# Rarer categories share the all-zero code, which keeps an id column from taking a column for each row.
MAX_INDICATORS = 64
_FURTHEST_SPANS = 1000


def unit_scaled(table: FeatureMatrix, known: int | None = None) -> Floats:
    """Numbers scaled to [0, 1] with gaps at the median, then an indicator for each common category."""
    numbers = table.values.compress(~table.is_category, axis=1)
    gaps = np.isnan(numbers)
    for column in np.flatnonzero(gaps.any(axis=0)):
        present = numbers[:known][~gaps[:known, column], column]
        numbers[gaps[:, column], column] = np.median(present) if len(present) else 0.0
    numbers -= numbers[:known].min(axis=0)
    span = numbers[:known].max(axis=0)
    if known:
        reach = _FURTHEST_SPANS * np.minimum(span, 1e290)
        numbers.clip(-reach, np.maximum(reach, span), out=numbers)
    numbers /= np.where(span > 0, span, 1.0)

    parts = [numbers if span.all() else numbers[:, span > 0]]
    parts += [_indicators(codes, known) for codes in table.values[:, table.is_category].T]
    matrix = np.hstack(parts) if len(parts) > 1 else parts[0]
    return np.ascontiguousarray(matrix) if matrix.shape[1] else np.zeros((len(matrix), 1))


def standardised(table: FeatureMatrix, known: int | None = None) -> Floats:
    """Numbers at mean 0 and deviation 1, then indicators of the common categories and of the gaps."""
    numbers = table.values[:, ~table.is_category] if table.is_category.any() else table.values
    scaled = unit_scaled(FeatureMatrix.of_numbers(numbers), known)
    scaled -= scaled[:known].mean(axis=0)
    scaled /= scaled[:known].std(axis=0) + 1e-300
    gaps = np.isnan(numbers)
    marks = [_indicators(codes, known) for codes in table.values[:, table.is_category].T]
    marks.append(gaps[:, (gaps[:known].sum(axis=0) > 1) & ~gaps[:known].all(axis=0)][:, :MAX_INDICATORS])
    # Doubled, an even split has deviation 1, and a rare category does not become an outlier.
    return np.hstack([scaled, *(2 * (block - block[:known].mean(axis=0)) for block in marks)])


def compressed(standard: Floats) -> Floats:
    """Much as they are up to two deviations, and logarithmic beyond."""
    return np.asarray(2 * np.arcsinh(standard / 2))


def expanded(values: Floats) -> Floats:
    """The inverse of `compressed`."""
    return np.asarray(2 * np.sinh(values / 2))


def _indicators(codes: Floats, known: int | None) -> Floats:
    categories, counts = np.unique(codes[:known][~np.isnan(codes[:known])], return_counts=True)
    order = np.argsort(-counts, kind="stable")[:MAX_INDICATORS]
    order = order[(counts[order] > 1) & (counts[order] < len(codes[:known]))]
    return np.equal.outer(codes, categories[order]).astype(np.float64)
