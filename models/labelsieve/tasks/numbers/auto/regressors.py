"""The ensemble's ridge regressions: on the columns, on a kernel of them, and on the effects of large categories."""

from collections.abc import Sequence

import numpy as np

from labelsieve.arrays import Floats, Indexes
from labelsieve.learning.design import Design, category_effects
from labelsieve.learning.nystrom import Nystrom
from labelsieve.learning.ridge import Ridge, ridge_predictions
from labelsieve.tasks.numbers.auto.blend import Fit

LINEAR_PENALTIES = (1e-6, 1e-2, 3, 100, 1000)
KERNEL_PENALTIES = (1e-6, 1e-3, 0.03, 1)


class Regressor:
    """At the penalty with the least absolute error. `fit` is for its own rows."""

    def __init__(
        self, columns: Floats, labels: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]
    ) -> None:
        def error(predictions: Floats, rows: Indexes | slice) -> float:
            return float(np.abs(predictions[:, 0] - labels[rows]) @ weights[rows] / weights.sum())

        self.ridge = Ridge(columns, labels[:, None], weights, folds, penalties, error)
        leverage = self.ridge.leverage(columns, folds)
        self._unit = error(self.ridge.predictions, slice(None)) / np.sqrt(1 + np.median(leverage))
        self.fit = Fit(self.ridge.predictions[:, 0], self._unit * np.sqrt(leverage))

    def of_others(self, columns: Floats, folds: Indexes) -> Fit:
        predictions = ridge_predictions(self.ridge.coefficients, columns, folds)[:, 0]
        return Fit(predictions, self._unit * np.sqrt(self.ridge.leverage(columns, folds)))


class Kernel:
    def __init__(self, landmarks: Floats, stretch: Floats, sharpness: float) -> None:
        self._stretch, self._nystrom = stretch, Nystrom(landmarks * stretch, sharpness)

    def columns(self, points: Floats) -> Floats:
        return self._nystrom.columns(points * self._stretch)


class CategoryEffects:
    """What the columns with many categories say of a line's residuals."""

    def __init__(self, design: Design, labels: Floats, weights: Floats, influence: Floats, folds: Indexes) -> None:
        line = Regressor(design.linear, labels, weights * influence, folds, LINEAR_PENALTIES[2:]).fit
        self._codes, self._folds, self._weights = design.many_valued, folds, weights
        self._residuals = (labels - line.predictions) * influence
        effects = category_effects(self._codes, self._residuals, weights, folds)
        self._scales = effects.std(axis=0) + 1e-12
        self.columns = effects / self._scales

    def of_others(self, design: Design, folds: Indexes) -> Floats:
        codes = [np.r_[pair] for pair in zip(self._codes, design.many_valued, strict=True)]
        residuals, weights = (np.r_[own, np.zeros(len(folds))] for own in (self._residuals, self._weights))
        effects = category_effects(codes, residuals, weights, np.r_[self._folds, folds])
        return np.asarray(effects[len(self._folds) :] / self._scales)
