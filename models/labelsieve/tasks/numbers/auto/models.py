"""An ensemble's last models, applied to rows that they were not fitted on."""

from dataclasses import dataclass

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.learning.boosting import Boosted
from labelsieve.learning.design import Design
from labelsieve.learning.encoding import expanded
from labelsieve.learning.nystrom import Nystrom
from labelsieve.tasks.numbers.auto.blend import Fit, blended
from labelsieve.tasks.numbers.auto.forecast import Forecast
from labelsieve.tasks.numbers.auto.forest import Forest
from labelsieve.tasks.numbers.auto.regressors import CategoryEffects, Regressor

_OUTLYING_DEVIATIONS = 8.0


@dataclass(frozen=True)
class Models:
    """There is a curve for each kernel. `errors` and `weights` are those of the rows that they were fitted on."""

    effects: CategoryEffects | None
    line: Regressor
    kernels: list[Nystrom]
    curves: list[Regressor]
    forest: Forest
    boosted: Boosted
    shares: Floats
    errors: Floats
    weights: Floats

    def of_others(self, design: Design, labels: Floats, folds: Indexes) -> tuple[Forecast, Floats]:
        """Each row goes to the models that left out its fold, so its copies and its group have no say in it."""
        linear, points = beside(design, self.effects.of_others(design, folds) if self.effects else None)
        members = [self.line.of_others(linear, folds)]
        for curve, kernel in zip(self.curves, self.kernels, strict=True):
            members.append(curve.of_others(kernel.columns(points), folds))
        votes, nearby = self.forest.of_others(points, members[1].predictions, folds)
        members += [Fit(votes.mean(axis=1)), Fit(self.boosted.of_others(points, folds))]
        forecast = blended(members, self.shares, labels, influence_of(design) < 1)
        return Forecast(forecast.centre, forecast.uncertainties + self.among_neighbours(votes, nearby)), points

    def among_neighbours(self, votes: Floats, nearby: Array) -> list[Floats]:
        """Two more uncertainties: how far the trees differ, and the error in like rows."""
        return [votes.std(axis=1), np.average(self.errors[nearby], axis=1, weights=self.weights[nearby] + 1e-9)]


def influence_of(design: Design) -> Floats:
    """Mallows' weights: a row with an outlying feature has no more say in a line than one at the bound."""
    furthest = expanded(np.abs(design.compressed).max(axis=1))
    return np.asarray(1 / np.maximum(1, furthest / _OUTLYING_DEVIATIONS) ** 2)


def beside(design: Design, effects: Floats | None) -> tuple[Floats, Floats]:
    """The columns for lines, and those for trees and kernels."""
    if effects is None:
        return design.linear, design.compressed
    return np.hstack([design.linear, effects]), np.hstack([design.compressed, effects])
