"""The ensemble's ridge regressions: on the columns, on a kernel of them, and on the effects of large categories."""

from collections.abc import Sequence

import numpy as np

from labelsieve.arrays import Floats, Indexes
from labelsieve.learning.design import Design, category_effects
from labelsieve.learning.ridge import Ridge, ridge_predictions
from labelsieve.tasks.numbers.auto.blend import Fit

LINEAR_PENALTIES = (1e-6, 1e-2, 3, 100, 1000)
KERNEL_PENALTIES = (1e-6, 1e-3, 0.03, 1)


def ridge_of(columns: Floats, labels: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]) -> Ridge:
    """At the penalty with the least absolute error."""

    def error(predictions: Floats, rows: Indexes) -> float:
        return float(np.abs(predictions[:, 0] - labels[rows]) @ weights[rows])

    return Ridge(columns, labels[:, None], weights, folds, penalties, error)


class Regressor:
    """A ridge regression with the standard errors of its predictions. `fit` is for its own rows."""

    def __init__(
        self, columns: Floats, labels: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]
    ) -> None:
        self.ridge = ridge_of(columns, labels, weights, folds, penalties)
        predictions, leverage = self.ridge.predictions[:, 0], self.ridge.leverage(columns, folds)
        self._unit = np.average(np.abs(predictions - labels), weights=weights) / np.sqrt(1 + np.median(leverage))
        self.fit = Fit(predictions, self._unit * np.sqrt(leverage))

    def of_others(self, columns: Floats, folds: Indexes) -> Fit:
        predictions = ridge_predictions(self.ridge.coefficients, columns, folds)[:, 0]
        return Fit(predictions, self._unit * np.sqrt(self.ridge.leverage(columns, folds)))


class CategoryEffects:
    """What the columns with many categories say of a line's residuals."""

    def __init__(self, design: Design, labels: Floats, weights: Floats, influence: Floats, folds: Indexes) -> None:
        line = ridge_of(design.linear, labels, weights * influence, folds, LINEAR_PENALTIES[2:])
        self._codes, self._folds, self._weights = design.many_valued, folds, weights
        self._residuals = (labels - line.predictions[:, 0]) * influence
        effects = category_effects(self._codes, self._residuals, weights, folds)
        self._scales = effects.std(axis=0) + 1e-12
        self.columns = effects / self._scales

    def of_others(self, design: Design, folds: Indexes) -> Floats:
        codes = [np.r_[pair] for pair in zip(self._codes, design.many_valued, strict=True)]
        residuals, weights = (np.r_[own, np.zeros(len(folds))] for own in (self._residuals, self._weights))
        effects = category_effects(codes, residuals, weights, np.r_[self._folds, folds])
        return np.asarray(effects[len(self._folds) :] / self._scales)
