"""The features in the forms that the models take."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

from labelsieve.arrays import Floats, Indexes
from labelsieve.learning.encoding import MAX_INDICATORS, standardised
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.outliers import winsorised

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
    def of(cls, table: FeatureMatrix, rng: np.random.Generator) -> "Design":
        codes = {at: np.unique(table.values[:, at], return_inverse=True)[1] for at in np.flatnonzero(table.is_category)}
        # Such a column gets an effect in place of indicators. With both, a model could work out a row's own label.
        crowded = [at for at, column in codes.items() if MAX_INDICATORS < column.max() < 0.8 * len(column)]
        many_valued = [codes[at] for at in crowded]
        if crowded:
            table = table.without(np.isin(np.arange(len(table.is_category)), crowded))
        matrix = standardised(table) if table.is_embedding else _robustly_standardised(table)
        linear = matrix
        if matrix.shape[1] > _MOST_LINEAR_COLUMNS:
            left, lengths, _ = randomized_svd(matrix, _MOST_LINEAR_COLUMNS, n_iter=2, random_state=rng.integers(2**31))
            linear = left * lengths
        return cls(linear, 2 * np.arcsinh(matrix / 2), many_valued)

    def category_effects(self, residuals: Floats, weights: Floats, folds: Indexes) -> Floats:
        """For each column with many categories, the mean residuals of a row's category in the other folds."""
        effects = [np.empty((len(residuals), 0))]
        for codes in self.many_valued:
            _, cells = np.unique(codes * (folds.max() + 1) + folds, return_inverse=True)
            total, weight = (
                np.bincount(codes, values)[codes] - np.bincount(cells, values)[cells]
                for values in (weights * residuals, weights)
            )
            effect = total / (weight + _EFFECT_SHRINKAGE)
            residuals = residuals - effect
            effects.append(effect[:, None] / (effect.std() + 1e-12))
        return np.hstack(effects)


def _robustly_standardised(table: FeatureMatrix) -> Floats:
    """The bulk of a column sets its centre and scale, so that one absurd cell cannot flatten the rest."""
    matrix = standardised(winsorised(table, _WINSORISING_WIDTHS))
    bulk = winsorised(FeatureMatrix.of_numbers(matrix)).values
    return np.asarray((matrix - bulk.mean(axis=0)) * (matrix.std(axis=0) / (bulk.std(axis=0) + 1e-300)))
