"""The features in the forms that the models take."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

from labelsieve.arrays import Floats, Indexes
from labelsieve.encoding import standardised
from labelsieve.inputs.table import Table

_MOST_LINEAR_COLUMNS = 512
_CATEGORIES_FOR_EFFECTS = 16
_EFFECT_SHRINKAGE = 0.5


@dataclass(frozen=True)
class Design:
    """`linear` keeps outlying values, so that a straight line can reach them; `tamed` draws them in."""

    linear: Floats
    tamed: Floats
    many_valued: list[Indexes]

    @classmethod
    def of(cls, table: Table, rng: np.random.Generator) -> "Design":
        matrix = standardised(table)
        linear = matrix
        if matrix.shape[1] > _MOST_LINEAR_COLUMNS:
            left, lengths, _ = randomized_svd(matrix, _MOST_LINEAR_COLUMNS, n_iter=2, random_state=rng.integers(2**31))
            linear = left * lengths
        codes = [np.unique(column, return_inverse=True)[1] for column in table.values[:, table.is_category].T]
        many_valued = [column for column in codes if _CATEGORIES_FOR_EFFECTS <= column.max() < 0.8 * len(column)]
        return cls(linear, 2 * np.arcsinh(matrix / 2), many_valued)

    def category_effects(self, residuals: Floats, weights: Floats, folds: Indexes) -> Floats:
        """For each column with many categories, the mean residual of a row's category in the other folds."""
        effects = np.zeros((len(residuals), len(self.many_valued)))
        for position, codes in enumerate(self.many_valued):
            _, cells = np.unique(codes * (folds.max() + 1) + folds, return_inverse=True)
            total, weight = (
                np.bincount(codes, values)[codes] - np.bincount(cells, values)[cells]
                for values in (weights * residuals, weights)
            )
            effects[:, position] = total / (weight + _EFFECT_SHRINKAGE)
            residuals = residuals - effects[:, position]
        return effects
