"""Five models: a line, two kernels, boosted trees and a forest, each predicting the folds that it did not see."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.learning.boosting import boost, leaves_for
from labelsieve.learning.design import Design
from labelsieve.learning.kernel_ridge import KernelRidge
from labelsieve.learning.nystrom import Nystrom
from labelsieve.parts import kept_part
from labelsieve.randomness import generator
from labelsieve.tasks.numbers.auto.blend import Fit, blended, irls_weights, shares_in_blend
from labelsieve.tasks.numbers.auto.forecast import Forecast
from labelsieve.tasks.numbers.auto.forest import ROWS_OF_A_SMALL_TABLE, Forest
from labelsieve.tasks.numbers.auto.models import Models, beside, influence_of
from labelsieve.tasks.numbers.auto.regressors import (
    KERNEL_PENALTIES,
    LINEAR_PENALTIES,
    CategoryEffects,
    Regressor,
    ridge_of,
)

Fitted = TypeVar("Fitted")

_LANDMARKS = 240
# (the power of a column's importance that stretches it, the kernel's sharpness)
_BROAD_KERNEL, _SHARP_KERNEL = (0.2, 1.0), (0.5, 4.0)


class _Size(NamedTuple):
    boosting_rounds: int
    learning_rate: float
    bins: int
    forest_trees: int


_FOR_SMALL_TABLES, _FOR_LARGE_TABLES = _Size(60, 0.22, 63, 6), _Size(100, 0.15, 127, 16)


class Ensemble:
    """With `has_others`, the last forecast keeps its models, for rows that were not learnt from."""

    def __init__(
        self, design: Design, content: KernelRidge | None, folds: Indexes, seed: int, *, has_others: bool
    ) -> None:
        self._content, self._has_others = content, has_others
        self._design, self._folds, self.points = design, folds, design.compressed
        self._rng, self._influence = generator(seed, "ensemble"), influence_of(design)
        self._importance = np.ones(design.compressed.shape[1])
        self._size = _FOR_LARGE_TABLES if len(folds) > ROWS_OF_A_SMALL_TABLE else _FOR_SMALL_TABLES

    def rough(self, labels: Floats, usable: Floats) -> Forecast:
        return self._as_a_part(lambda: self._rough(labels, usable))

    def refined(self, labels: Floats, weights: Floats, *, is_last: bool) -> Forecast:
        if is_last and self._has_others:  # the models are too large for a cache
            return self._refined(labels, weights, is_last)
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
        _, linear, points = self._with_category_effects(labels, usable / np.maximum(np.abs(labels), 1))
        trees = self._coarse_trees(labels, usable, 25, objective="huber", alpha=0.3)
        kernel = self._kernel(*_BROAD_KERNEL, landmarks=160).columns(points)

        def step(fit: Callable[..., Fitted], centre: Floats) -> tuple[Fitted, Fitted]:
            """The line and the kernel, from that centre towards the least absolute error."""
            weights = irls_weights(labels - centre, usable)
            return (
                fit(linear, labels, weights * self._influence, self._folds, LINEAR_PENALTIES[::2]),
                fit(kernel, labels, weights, self._folds, KERNEL_PENALTIES),
            )

        first = [Fit(ridge.predictions[:, 0]) for ridge in step(ridge_of, trees.predictions)]
        line, curve = (one.fit for one in step(Regressor, self._blend([*first, trees], given, usable)[0].centre))
        return self._blend([line, *self._of_content(labels, line, usable), curve, trees], given, usable)[0]

    def _refined(self, labels: Floats, weights: Floats, is_last: bool) -> Forecast:
        """A fit before the last only has to find the suspects, so it does with fewer models."""
        trusted, folds = labels[weights >= min(0.5, weights.max())], self._folds
        given, (labels, weights) = labels, _clipped(labels, weights, trusted.min() - 3, trusted.max() + 3)
        effects, linear, points = self._with_category_effects(labels, weights)
        line = Regressor(linear, labels, weights * self._influence, folds, LINEAR_PENALTIES)
        kernels = [self._kernel(*shape) for shape in (_BROAD_KERNEL, _SHARP_KERNEL)[: 1 + is_last]]
        curves = [Regressor(kernel.columns(points), labels, weights, folds, KERNEL_PENALTIES) for kernel in kernels]
        members = [line.fit, *self._of_content(labels, line.fit, weights), *(curve.fit for curve in curves)]

        leaves, seed = leaves_for(len(labels)), int(self._rng.integers(2**31))
        if not is_last:
            members.append(self._coarse_trees(labels, weights, 35, num_leaves=leaves, seed=seed))
            return self._blend(members, given, weights)[0]

        size = self._size
        shared: dict[str, Any] = {"seed": seed, "keeps_trees": self._has_others}
        settings: dict[str, Any] = {"learning_rate": size.learning_rate, "num_leaves": leaves, "max_bin": size.bins}
        boosted = boost(points, labels, weights, folds, size.boosting_rounds, **settings, **shared)
        forest = Forest(
            points, curves[0].ridge.without_fold, labels, weights, folds, size.forest_trees, leaf_rows=2, **shared
        )
        forecast, shares = self._blend(
            [*members, Fit(forest.votes.mean(axis=1)), Fit(boosted.predictions)], given, weights
        )
        errors = np.abs(labels - forecast.centre)
        models = Models(effects, line, kernels, curves, forest, boosted, shares, errors, weights)
        uncertainties = forecast.uncertainties + models.among_neighbours(forest.votes, forest.neighbours)
        return Forecast(forecast.centre, uncertainties, models.of_others if self._has_others else None)

    def _coarse_trees(self, labels: Floats, weights: Floats, rounds: int, **settings: Any) -> Fit:
        """On half the bins. They also show which columns matter to the kernels that follow."""
        settings |= {"learning_rate": 0.3, "max_bin": self._size.bins // 2}
        boosted = boost(self.points, labels, weights, self._folds, rounds, **settings)
        self._importance = boosted.importance
        return Fit(boosted.predictions)

    def _of_content(self, labels: Floats, line: Fit, weights: Floats) -> list[Fit]:
        """The line, and what the texts or images say of its residuals."""
        if self._content is None:
            return []
        residuals = self._content.predict((labels - line.predictions)[:, None], weights > 0.5)
        return [Fit(line.predictions + residuals[:, 0], line.uncertainty)]

    def _with_category_effects(self, labels: Floats, weights: Floats) -> tuple[CategoryEffects | None, Floats, Floats]:
        design = self._design
        effects = CategoryEffects(design, labels, weights, self._influence, self._folds) if design.many_valued else None
        linear, self.points = beside(design, effects.columns if effects else None)
        return effects, linear, self.points

    def _kernel(self, power: float, sharpness: float, landmarks: int = _LANDMARKS) -> Nystrom:
        chosen = self.points[self._rng.permutation(len(self.points))[:landmarks]]
        return Nystrom(chosen, sharpness, (self._importance / self._importance.max()) ** power)

    def _blend(self, members: list[Fit], labels: Floats, weights: Floats) -> tuple[Forecast, Floats]:
        """Also the members' shares."""
        predictions = np.column_stack([member.predictions for member in members])
        shares = shares_in_blend(predictions, labels, weights * self._influence)
        return blended(members, shares, labels, self._influence < 1), shares


def _clipped(labels: Floats, weights: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """Labels far beyond the trusted ones are not learnt from, though a model may still predict them."""
    clipped = np.clip(labels, low, high)
    return clipped, np.where(clipped == labels, weights, 1e-9 * weights)
