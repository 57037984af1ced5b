"""Whether a tag belongs, by a logistic model that all tags share, and the rates at which tags are lost and added:

    p(tag is given) = p(it belongs) * (1 - lost) + (1 - p(it belongs)) * added

In a clean set both rates go to nothing, and no tag is then suspect however unlikely it is.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from labelsieve.arrays import Floats, Mask
from labelsieve.tasks.tags.signals import RISING

# The Gaussian priors, which matter only in small sets.
_WEIGHT_DEVIATION = 3.0
_RATE_LOG_ODDS, _RATE_DEVIATION = -5.0, 2.0
_HIGHEST_RATE = 0.4


@dataclass(frozen=True)
class NoiseModel:
    weights: Floats
    intercept: float
    lost: float
    added: float

    @classmethod
    def fit(cls, signals: Floats, given: Mask) -> "NoiseModel":
        """The maximum a posteriori fit."""
        means, scales = signals.mean(axis=0), signals.std(axis=0) + 1e-9
        columns, base = np.column_stack([(signals - means) / scales, np.ones(len(given))]), logit(given.mean())
        centres = np.r_[_RATE_LOG_ODDS, _RATE_LOG_ODDS + base, np.zeros(len(means)), base]
        deviations = np.r_[[_RATE_DEVIATION] * 2, [_WEIGHT_DEVIATION] * columns.shape[1]]

        def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
            (lost, added), belongs = expit(parameters[:2]), expit(columns @ parameters[2:])
            is_given = belongs * (1 - lost - added) + added
            likelihood = np.where(given, is_given, 1 - is_given)
            slope = np.where(given, -1, 1) / likelihood
            by_rates = -(slope @ belongs) * lost * (1 - lost), (slope @ (1 - belongs)) * added * (1 - added)
            by_weights = (slope * belongs * (1 - belongs)) @ columns * (1 - lost - added)
            standard = (parameters - centres) / deviations
            return standard @ standard / 2 - np.log(likelihood).sum(), np.r_[
                by_rates, by_weights
            ] + standard / deviations

        bounds = [(-25, logit(_HIGHEST_RATE))] * 2 + [(0 if at < RISING else None, None) for at in range(len(means) + 1)]
        best = minimize(loss_and_gradient, centres, jac=True, bounds=bounds, tol=1e-7).x
        weights = best[2:-1] / scales
        return cls(weights, best[-1] - means @ weights, *expit(best[:2]))

    def odds_wrong(self, signals: Floats, given: Mask) -> Floats:
        log_odds = np.clip(signals @ self.weights + self.intercept, -30, 30)
        extra, missing = self.added / (1 - self.lost), self.lost / (1 - self.added)
        return np.where(given, extra * np.exp(-log_odds), missing * np.exp(log_odds))
