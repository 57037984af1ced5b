"""What the features say of each label, without looking at that label."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.stats import rankdata

from labelsieve.arrays import Floats, Mask


@dataclass(frozen=True)
class Forecast:
    """On the warped scale. `doubts` are lengths that grow where a row is hard to predict; the mixture weighs them."""

    centre: Floats
    doubts: list[Floats]
    votes: Floats | None = None  # rows by trees: beside a cliff, a few trees land on its other side

    def take(self, rows: Mask) -> "Forecast":
        votes = None if self.votes is None else self.votes[rows]
        return Forecast(self.centre[rows], [doubt[rows] for doubt in self.doubts], votes)

    def scale_hints(self, typical_residual: float) -> Floats:
        """Standardised columns on which the logarithm of a row's honest scatter is regressed."""
        rank = rankdata(self.centre) / len(self.centre) - 0.5
        hints = np.column_stack([rank, rank**2, *(np.log(doubt + 0.1 * typical_residual) for doubt in self.doubts)])
        return np.column_stack([np.ones(len(rank)), (hints - hints.mean(axis=0)) / (hints.std(axis=0) + 1e-9)])


class Forecaster(Protocol):
    def rough(self, labels: Floats, usable: Floats) -> Forecast:
        """Quick, and robust to wrong labels that are not yet known."""

    def refined(self, labels: Floats, weights: Floats, *, is_last: bool) -> Forecast:
        """As good as can be, given how far each label is trusted."""

    def chance_of(self, outcome: Floats, weights: Floats) -> Floats:
        """A score that rises with the chance that `outcome` is 1."""


@dataclass(frozen=True)
class GivenPredictions:
    """The caller's own predictions, rows by K. Only a bias that all of them share is taken out."""

    predictions: Floats

    def rough(self, labels: Floats, usable: Floats) -> Forecast:
        return self.refined(labels, usable, is_last=False)

    def refined(self, labels: Floats, weights: Floats, *, is_last: bool) -> Forecast:
        centre = np.median(self.predictions, axis=1)
        bias = np.quantile(labels - centre, 0.5, weights=weights + 1e-9, method="inverted_cdf")
        return Forecast(centre + bias, [self.predictions.std(axis=1)])

    def chance_of(self, outcome: Floats, weights: Floats) -> Floats:
        centre = np.median(self.predictions, axis=1)
        return np.asarray(-np.abs(centre - np.median(centre[outcome > 0])))
