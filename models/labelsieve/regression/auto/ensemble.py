"""The K models: a line, two kernels, boosted trees and a forest, each predicting the folds that it did not see."""

import numpy as np
from scipy.optimize import nnls

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.learning.design import Design
from labelsieve.learning.ridge import KERNEL_PENALTIES, LINEAR_PENALTIES, Fit, kernel_columns, ridge
from labelsieve.randomness import generator
from labelsieve.regression.auto.forecast import Forecast
from labelsieve.regression.auto.trees import boost, grow_forest

_LANDMARKS = 240
_CAUTION = 2.0
_ABSURD_FEATURE = 3.6  # six standard deviations, tamed
_MOST_DOUBT = 0.7  # in label standard deviations
# (the power of a column's importance that stretches it, the kernel's sharpness)
_BROAD_KERNEL, _SHARP_KERNEL = (0.2, 1.0), (0.5, 4.0)


class Ensemble:
    def __init__(self, design: Design, folds: Indexes, seed: int) -> None:
        self._design, self._folds = design, folds
        self._rng = generator(seed, "ensemble")
        self._is_absurd = np.abs(design.tamed).max(axis=1) > _ABSURD_FEATURE
        self._importance = np.ones(design.tamed.shape[1])

    def rough(self, labels: Floats, usable: Floats) -> Forecast:
        low, high = np.quantile(labels[usable > 0], [0.02, 0.98])
        given, (labels, usable) = labels, _within_reach(labels, usable, low - 2, high + 2)
        weights = usable / np.maximum(np.abs(labels), 1)
        linear, points = self._with_category_effects(labels, weights)
        settings = {"objective": "huber", "alpha": 0.3, "learning_rate": 0.3, "num_leaves": 12}
        boosted, self._importance = boost(points, labels, usable, self._folds, 25, **settings)
        kernel, centre = self._kernel(points, *_BROAD_KERNEL, landmarks=160), boosted
        for _ in range(3):
            weights = _towards_absolute_error(labels - centre, usable)
            members = [
                ridge(linear, labels, weights, self._folds, LINEAR_PENALTIES[::2]),
                ridge(kernel, labels, weights, self._folds, KERNEL_PENALTIES),
                Fit(boosted),
            ]
            centre, disagreement = _blend(members, given, usable, self._is_absurd)
        return Forecast(centre, [disagreement])

    def refined(self, labels: Floats, weights: Floats, *, is_last: bool) -> Forecast:
        trusted = labels[weights >= min(0.5, weights.max())]
        given, (labels, weights) = labels, _within_reach(labels, weights, trusted.min() - 3, trusted.max() + 3)
        linear, points = self._with_category_effects(labels, weights)
        line = ridge(linear, labels, weights, self._folds, LINEAR_PENALTIES)
        broad, sharp = (
            ridge(self._kernel(points, *shape), labels, weights, self._folds, KERNEL_PENALTIES)
            for shape in (_BROAD_KERNEL, _SHARP_KERNEL)
        )
        # A large table repays larger trees.
        leaves = int(np.clip(np.sqrt(len(labels)) / 2.2, 4, 96))
        rounds, rate, trees = (100, 0.15, 16) if is_last else (35, 0.3, 5)
        seed = int(self._rng.integers(2**31))
        boosted, gains = boost(
            points, labels, weights, self._folds, rounds, learning_rate=rate, num_leaves=leaves, seed=seed
        )
        forest = grow_forest(np.column_stack([points, broad.predictions]), labels, weights, self._folds, trees, seed)
        self._importance = gains + forest.importance[:-1] / forest.importance[:-1].sum()

        members = [line, broad, sharp, Fit(boosted), Fit(forest.votes.mean(axis=1))]
        centre, disagreement = _blend(members, given, weights, self._is_absurd)
        nearby_error = forest.nearby_mean(np.abs(labels - centre), weights)
        return Forecast(centre, [disagreement, forest.votes.std(axis=1), nearby_error], forest.votes)

    def chance_of(self, outcome: Floats, weights: Floats) -> Floats:
        _, points = self._with_category_effects(outcome, weights)
        return boost(points, outcome, weights, self._folds, 40, learning_rate=0.15, num_leaves=12)[0]

    def _with_category_effects(self, labels: Floats, weights: Floats) -> tuple[Floats, Floats]:
        design = self._design
        if not design.many_valued:
            return design.linear, design.tamed
        residuals = labels - ridge(design.linear, labels, weights, self._folds, LINEAR_PENALTIES[2:]).predictions
        effects = design.category_effects(residuals, weights, self._folds)
        return np.hstack([design.linear, effects]), np.hstack([design.tamed, effects])

    def _kernel(self, points: Floats, power: float, sharpness: float, landmarks: int = _LANDMARKS) -> Floats:
        stretched = points * (self._importance / self._importance.max()) ** power
        return kernel_columns(stretched, self._rng.permutation(len(points))[:landmarks], sharpness)


def _within_reach(labels: Floats, weights: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """Labels far beyond the trusted ones are not learnt from, though a model may still predict them."""
    clipped = np.clip(labels, low, high)
    return clipped, np.where(clipped == labels, weights, 1e-9 * weights)


def _blend(members: list[Fit], labels: Floats, weights: Floats, is_absurd: Mask) -> tuple[Floats, Floats]:
    """The non-negative mix of least absolute error, and how far its members stray from it or doubt themselves."""
    columns = np.column_stack(
        [*(member.predictions for member in members), np.ones(len(labels)), -np.ones(len(labels))]
    )
    consensus = np.median(columns[:, :-2], axis=1)
    emphasis = _towards_absolute_error(labels - consensus, weights)
    for _ in range(5):
        root = np.sqrt(emphasis)
        shares = nnls(columns * root[:, None], labels * root, maxiter=1000)[0]
        centre = columns @ shares
        emphasis = _towards_absolute_error(labels - centre, weights)
    variances = [(member.predictions - centre) ** 2 + (_CAUTION * member.uncertainty) ** 2 for member in members]
    # An absurd feature makes the models unsure, but must not excuse any label whatever.
    most_doubt = np.where(is_absurd, _MOST_DOUBT * np.maximum(1, np.abs(consensus)), np.inf)
    return centre, np.minimum(np.sqrt((shares[:-2] + 1e-3) @ np.array(variances)), most_doubt)


def _towards_absolute_error(residuals: Floats, weights: Floats) -> Floats:
    """Weights under which least squares moves towards least absolute error."""
    sizes = np.abs(residuals)
    emphasis = weights / np.maximum(sizes, np.median(sizes[weights > 0]) + 1e-9)
    return np.asarray(emphasis * (weights.sum() / emphasis.sum()))
