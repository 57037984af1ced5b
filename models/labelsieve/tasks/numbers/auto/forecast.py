"""What the features say of each label, without looking at that label."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.learning.design import Design


@dataclass(frozen=True)
class Forecast:
    """On the warped scale. `uncertainties` grow where a row is hard to predict; the first is disagreement.

    `of_others` takes other rows' design, labels and folds, and gives their forecast and their points.
    """

    centre: Floats
    uncertainties: list[Floats]
    of_others: Callable[[Design, Floats, Indexes], tuple["Forecast", Floats]] | None = None

    def take(self, rows: Mask) -> "Forecast":
        return Forecast(self.centre[rows], [uncertainty[rows] for uncertainty in self.uncertainties])


class Forecaster(Protocol):
    @property
    def points(self) -> Floats:
        """The rows, as trees take them."""

    def rough(self, labels: Floats, usable: Floats) -> Forecast:
        """Quick, and robust to wrong labels that are not yet known."""

    def refined(self, labels: Floats, weights: Floats, *, is_last: bool) -> Forecast:
        """As good as can be, given how far each label is trusted."""


@dataclass(frozen=True)
class GivenPredictions:
    """The caller's own predictions, rows by K. Only a bias that all of them share is taken out."""

    points: Floats

    def rough(self, labels: Floats, usable: Floats) -> Forecast:
        return self.refined(labels, usable, is_last=False)

    def refined(self, labels: Floats, weights: Floats, *, is_last: bool) -> Forecast:
        centre = np.median(self.points, axis=1)
        bias = np.quantile(labels - centre, 0.5, weights=weights + 1e-9, method="inverted_cdf")
        return Forecast(centre + bias, [self.points.std(axis=1)])
