"""The labels beside their forecasts, in the forms that several signals are made from. All are on the warped scale."""

import numpy as np
from scipy.stats import rankdata

from labelsieve.arrays import Floats
from labelsieve.tasks.numbers.auto.causes import Causes, steps_of
from labelsieve.tasks.numbers.auto.study import Study


class Residuals:
    """`z` is a residual's size in its row's scales. `value` is each label's position among the distinct labels."""

    def __init__(self, study: Study, causes: Causes) -> None:
        self.study, self.mixture, self.suspicion, self.trust = study, causes.mixture, causes.suspicion, causes.trust
        self.labels, self.steps = study.warp.forward(study.labels), steps_of(study.labels, study.warp)
        self.centre, self.scale, self.spread = study.forecast.centre, self.mixture.bell.scale, self.mixture.spread
        self.signed = self.labels - self.centre
        self.is_high, self.size = self.signed > 0, np.abs(self.signed)
        self.z = self.size / self.scale
        _, self.value, self.counts = np.unique(study.labels, return_inverse=True, return_counts=True)

    def rank_outwards(self, values: Floats) -> Floats:
        """From 0 to 1, counted in the direction in which the row's label leaves its forecast."""
        ranks = (rankdata(values) - 0.5) / len(values)
        return np.asarray(np.where(self.is_high, ranks, 1 - ranks))


def rank_correlation(first: Floats, second: Floats, weights: Floats) -> float:
    covariance = np.cov(rankdata(first), rankdata(second), aweights=weights + 1e-300, ddof=0)
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1] + 1e-12))
