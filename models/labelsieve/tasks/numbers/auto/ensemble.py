"""The K models: a line, two kernels, boosted trees and a forest, each predicting the folds that it did not see."""

import json
from collections.abc import Callable

import numpy as np
from scipy.optimize import nnls

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.learning.boosting import boost
from labelsieve.learning.design import Design
from labelsieve.learning.kernel_ridge import KernelRidge
from labelsieve.learning.ridge import KERNEL_PENALTIES, LINEAR_PENALTIES, Fit, kernel_columns, ridge
from labelsieve.parts import kept_part
from labelsieve.randomness import generator
from labelsieve.tasks.numbers.auto.forecast import Forecast
from labelsieve.tasks.numbers.auto.forest import grow_forest

_LANDMARKS = 240
_OUTLYING_DEVIATIONS = 8.0
# (the power of a column's importance that stretches it, the kernel's sharpness)
_BROAD_KERNEL, _SHARP_KERNEL = (0.2, 1.0), (0.5, 4.0)


class Ensemble:
    def __init__(self, design: Design, content: KernelRidge | None, folds: Indexes, seed: int) -> None:
        self._content = content
        self._design, self._folds, self.points = design, folds, design.compressed
        self._rng = generator(seed, "ensemble")
        # Mallows' weights: a row with an outlying feature has no more say in a line than one at the bound.
        self._influence = (
            1 / np.maximum(1, 2 * np.sinh(np.abs(design.compressed).max(axis=1) / 2) / _OUTLYING_DEVIATIONS) ** 2
        )
        self._importance = np.ones(design.compressed.shape[1])

    def rough(self, labels: Floats, usable: Floats) -> Forecast:
        return self._as_a_part(lambda: self._rough(labels, usable))

    def refined(self, labels: Floats, weights: Floats, *, is_last: bool) -> Forecast:
        return self._as_a_part(lambda: self._refined(labels, weights, is_last))

    def _as_a_part(self, fit: Callable[[], Forecast]) -> Forecast:
        """With the state that a fit leaves for the next."""
        columns = self._design.compressed

        def fitted() -> list[Array]:
            forecast, effects = fit(), self.points[:, columns.shape[1] :]
            settled = json.dumps([self._rng.bit_generator.state, self._content and self._content.penalty])
            return [np.array(settled), effects, self._importance, forecast.centre, *forecast.uncertainties]

        settled, effects, self._importance, centre, *uncertainties = kept_part(fitted)
        self._rng.bit_generator.state, penalty = json.loads(settled.item())
        if self._content:
            self._content.penalty = penalty
        self.points = np.hstack([columns, effects]) if effects.size else columns
        return Forecast(centre, uncertainties)

    def _rough(self, labels: Floats, usable: Floats) -> Forecast:
        low, high = np.quantile(labels[usable > 0], [0.02, 0.98])
        given, (labels, usable) = labels, _clipped(labels, usable, low - 2, high + 2)
        linear, points = self._with_category_effects(labels, usable / np.maximum(np.abs(labels), 1))
        trees = boost(points, labels, usable, self._folds, 25, objective="huber", alpha=0.3, learning_rate=0.3)
        boosted, self._importance = trees.predictions, trees.importance
        kernel, centre = self._kernel(points, *_BROAD_KERNEL, landmarks=160), boosted
        for is_last in (False, False, True):
            weights = _irls_weights(labels - centre, usable)
            members = [
                ridge(linear, labels, weights * self._influence, self._folds, LINEAR_PENALTIES[::2]),
                ridge(kernel, labels, weights, self._folds, KERNEL_PENALTIES),
                Fit(boosted),
            ]
            members[1:1] = self._of_content(labels, members[0], usable) if is_last else []
            centre, disagreement = self._blend(members, given, usable)
        return Forecast(centre, [disagreement])

    def _refined(self, labels: Floats, weights: Floats, is_last: bool) -> Forecast:
        trusted = labels[weights >= min(0.5, weights.max())]
        given, (labels, weights) = labels, _clipped(labels, weights, trusted.min() - 3, trusted.max() + 3)
        linear, points = self._with_category_effects(labels, weights)
        line = ridge(linear, labels, weights * self._influence, self._folds, LINEAR_PENALTIES)
        broad, sharp = (
            ridge(self._kernel(points, *shape), labels, weights, self._folds, KERNEL_PENALTIES)
            for shape in (_BROAD_KERNEL, _SHARP_KERNEL)
        )
        # A large table repays larger trees.
        leaves = int(np.clip(np.sqrt(len(labels)) / 2.2, 4, 96))
        rounds, rate, trees = (100, 0.15, 16) if is_last else (35, 0.3, 5)
        seed = int(self._rng.integers(2**31))
        boosted = boost(points, labels, weights, self._folds, rounds, learning_rate=rate, num_leaves=leaves, seed=seed)
        forest = grow_forest(
            points, broad.without_fold, labels, weights, self._folds, trees=trees, leaf_rows=2, seed=seed
        )
        self._importance = boosted.importance + forest.importance[:-1] / forest.importance[:-1].sum()

        members = [
            line,
            *self._of_content(labels, line, weights),
            broad,
            sharp,
            Fit(forest.votes.mean(axis=1)),
            Fit(boosted.predictions),
        ]
        centre, disagreement = self._blend(members, given, weights)
        nearby = forest.neighbours
        nearby_error = np.average(np.abs(labels - centre)[nearby], axis=1, weights=weights[nearby] + 1e-9)
        return Forecast(centre, [disagreement, forest.votes.std(axis=1), nearby_error])

    def _of_content(self, labels: Floats, line: Fit, weights: Floats) -> list[Fit]:
        """The line, and what the texts or images say of its residuals."""
        if self._content is None:
            return []
        residuals = self._content.predict((labels - line.predictions)[:, None], weights > 0.5)
        return [Fit(line.predictions + residuals[:, 0], line.uncertainty)]

    def _with_category_effects(self, labels: Floats, weights: Floats) -> tuple[Floats, Floats]:
        design = self._design
        if not design.many_valued:
            return design.linear, design.compressed
        line = ridge(design.linear, labels, weights * self._influence, self._folds, LINEAR_PENALTIES[2:])
        effects = design.category_effects((labels - line.predictions) * self._influence, weights, self._folds)
        self.points = np.hstack([design.compressed, effects])
        return np.hstack([design.linear, effects]), self.points

    def _kernel(self, points: Floats, power: float, sharpness: float, landmarks: int = _LANDMARKS) -> Floats:
        stretched = points * (self._importance / self._importance.max()) ** power
        return kernel_columns(stretched, self._rng.permutation(len(points))[:landmarks], sharpness)

    def _blend(self, members: list[Fit], labels: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """The non-negative mix of least absolute error, and how far its members differ from it, with their own errors.

        The first member is the line and the last is the boosted trees. An outlying feature is either true, and the line
        reaches its label, or a mistake, and the trees do. The forecast that is nearest to the label then counts.
        """
        predictions = np.column_stack([member.predictions for member in members])
        shares = shares_in_blend(predictions, labels, weights * self._influence)
        centre = predictions @ shares[:-1] + shares[-1]
        variances = [(member.predictions - centre) ** 2 + (2 * member.uncertainty) ** 2 for member in members]
        disagreement = np.sqrt((shares[:-1] + 1e-3) @ np.array(variances))

        choices = np.array([centre, predictions[:, 0], predictions[:, -1]])
        centre = np.where(self._influence < 1, np.abs(choices - labels).argmin(axis=0).choose(choices), centre)
        return centre, np.minimum(disagreement, np.where(self._influence < 1, np.maximum(1, np.abs(centre)), np.inf))


def shares_in_blend(predictions: Floats, labels: Floats, weights: Floats) -> Floats:
    """Each model's share, and then an intercept."""
    columns = np.column_stack([predictions, np.ones(len(labels)), -np.ones(len(labels))])
    centre = np.median(predictions, axis=1)
    for _ in range(5):
        root = np.sqrt(_irls_weights(labels - centre, weights))
        shares = nnls(columns * root[:, None], labels * root, maxiter=1000)[0]
        centre = columns @ shares
    return np.asarray(np.r_[shares[:-2], shares[-2] - shares[-1]])


def _clipped(labels: Floats, weights: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """Labels far beyond the trusted ones are not learnt from, though a model may still predict them."""
    clipped = np.clip(labels, low, high)
    return clipped, np.where(clipped == labels, weights, 1e-9 * weights)


def _irls_weights(residuals: Floats, weights: Floats) -> Floats:
    """A step of iteratively reweighted least squares, towards least absolute error."""
    sizes = np.abs(residuals)
    emphasis = weights / np.maximum(sizes, np.median(sizes[weights > 0]) + 1e-9)
    return np.asarray(emphasis * (weights.sum() / emphasis.sum()))
