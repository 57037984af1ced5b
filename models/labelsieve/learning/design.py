"""The features in the forms that the models take."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.utils.extmath import randomized_svd

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.learning.encoding import MAX_INDICATORS, compressed, standardised
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.outliers import winsorised
from labelsieve.randomness import generator

_MOST_LINEAR_COLUMNS = 768
_WINSORISING_WIDTHS = 1000
_EFFECT_SHRINKAGE = 0.5


@dataclass(frozen=True)
class Design:
    """`linear` keeps outlying values, so that a straight line can reach them; `compressed` takes their arcsinh."""

    linear: Floats
    compressed: Floats
    many_valued: list[Indexes]

    @classmethod
    def of(cls, table: FeatureMatrix, seed: int, like: FeatureMatrix | None = None) -> "Design":
        """With `like`, in the columns and on the scales of that other table's design."""
        known = len(like.values) if like else None
        if like:
            table = replace(table, values=np.vstack([like.values, table.values]))
        # Such a column gets an effect in place of indicators. With both, a model could work out a row's own label.
        is_crowded = crowded_columns(like or table)
        many_valued = [category_codes(column) for column in table.values[known:, is_crowded].T]
        table = table.without(is_crowded) if many_valued else table
        matrix = standardised(table, known) if table.is_embedding else _robustly_standardised(table, known)
        linear = own = matrix[known:]
        if matrix.shape[1] > _MOST_LINEAR_COLUMNS:
            state = generator(seed, "design").integers(2**31)
            linear = own @ randomized_svd(matrix[:known], _MOST_LINEAR_COLUMNS, n_iter=2, random_state=state)[2].T
        return cls(linear, compressed(own), many_valued)


def crowded_columns(table: FeatureMatrix) -> Mask:
    """Those with too many categories for indicators, unless nearly every row has its own."""
    counts = np.zeros(len(table.is_category))
    counts[table.is_category] = [len(np.unique(column)) - 1 for column in table.values.T[table.is_category]]
    return (counts > MAX_INDICATORS) & (counts < 0.8 * len(table.values))


def category_codes(column: Floats) -> Indexes:
    """A gap is one more category."""
    return np.nan_to_num(column + 1).astype(np.intp)


def category_effects(many_valued: list[Indexes], residuals: Floats, weights: Floats, folds: Indexes) -> Floats:
    """For each column with many categories, the mean residuals of a row's category in the other folds."""
    effects = []
    for codes in many_valued:
        _, cells = np.unique(codes * (folds.max() + 1) + folds, return_inverse=True)
        total, weight = (
            np.bincount(codes, values)[codes] - np.bincount(cells, values)[cells]
            for values in (weights * residuals, weights)
        )
        effects.append(total / (weight + _EFFECT_SHRINKAGE))
        residuals = residuals - effects[-1]
    return np.column_stack(effects)


def _robustly_standardised(table: FeatureMatrix, known: int | None) -> Floats:
    """The bulk of a column sets its centre and scale, so that one absurd cell cannot flatten the rest."""
    matrix = standardised(winsorised(table, _WINSORISING_WIDTHS, known), known)
    bulk = winsorised(FeatureMatrix.of_numbers(matrix[:known])).values
    return np.asarray((matrix - bulk.mean(axis=0)) * (matrix[:known].std(axis=0) / (bulk.std(axis=0) + 1e-300)))
