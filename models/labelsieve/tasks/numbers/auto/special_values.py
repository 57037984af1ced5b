"""Values that many labels share, and the step between values."""

import numpy as np
from scipy.ndimage import median_filter

from labelsieve.arrays import Floats


def spike_of(labels: Floats) -> float | None:
    """The one value, usually zero, that a large share of the labels have exactly."""
    values, counts = np.unique(labels, return_counts=True)
    if len(values) < 2:
        return None
    second, first = np.sort(counts)[-2:]
    value = float(values[counts.argmax()])
    # Among a few grades, one is often the commonest by far. Inside the range, a smaller heap may be a default.
    least_share = 0.6 if len(values) < 15 else 0.1 if value in (0, values[0], values[-1]) else 0.25
    return value if first >= least_share * len(labels) and first >= 4 * second else None


def heap_of(labels: Floats) -> float | None:
    """The value whose count stands out most from those of the values around it, if by more than chance."""
    values, counts = np.unique(labels, return_counts=True)
    # The root of a Poisson count has a standard deviation of one half.
    excess = np.sqrt(counts) - np.sqrt(median_filter(counts, 7, mode="mirror"))
    return float(values[excess.argmax()]) if excess.max() > 1 else None


def resolution_of(labels: Floats) -> float:
    """The step between neighbouring values: 1 for counts and ratings, next to nothing for measurements."""
    gaps = np.diff(np.unique(labels))
    return float(np.quantile(gaps, 0.1, method="lower"))
