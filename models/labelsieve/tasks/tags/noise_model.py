"""Whether a tag belongs, by a logistic model that all tags share, and the rates at which tags are lost and added:

    p(tag is given) = p(it belongs) * (1 - lost) + (1 - p(it belongs)) * added

In a clean set both rates go to nothing, and no tag is then suspect however unlikely it is.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from labelsieve.arrays import Floats, Mask
from labelsieve.tasks.tags.signals import NON_NEGATIVE_WEIGHTS

# The Gaussian priors: of a weight, of the two rates' log odds over all tags, and of one tag's beside those.
_WEIGHT_DEVIATION = 3.0
_RATE_LOG_ODDS, _RATE_DEVIATION, _TAG_DEVIATION = -5.0, 2.0, 2.0
_HIGHEST_RATE = 0.45
_MOST_IN_DOUBT = 0.3


@dataclass(frozen=True)
class NoiseModel:
    """`signals` have a line for each cell of `given`, which is rows by tags. Each tag has its own two rates."""

    weights: Floats
    intercept: float
    lost: Floats
    added: Floats

    @classmethod
    def fit(cls, signals: Floats, given: Mask) -> "NoiseModel":
        """The maximum a posteriori fit."""
        means, scales, tags = signals.mean(axis=0), signals.std(axis=0) + 1e-9, given.shape[1]
        # From here the rows run along the last axis, where NumPy's loops are long.
        by_tag = np.arange(given.size).reshape(given.shape).T.ravel()
        columns = np.vstack([((signals - means) / scales).T.take(by_tag, axis=1), np.ones(given.size)])
        is_absent = np.ascontiguousarray(~given.T, dtype=np.float64)
        sign, base, width = 1 - 2 * is_absent, logit((given.sum() + 1) / (given.size + 2)), len(columns)
        centres = np.r_[np.zeros(width - 1), base, _RATE_LOG_ODDS, _RATE_LOG_ODDS + base, np.zeros(2 * tags)]
        deviations = np.repeat([_WEIGHT_DEVIATION, _RATE_DEVIATION, 1], [width, 2, 2 * tags])
        tag_scales = _TAG_DEVIATION * _decisiveness(signals[:, 0].reshape(given.shape))  # of the ridge scores

        def rates_in(parameters: Floats) -> Floats:
            log_odds = parameters[width : width + 2, None] + tag_scales * parameters[width + 2 :].reshape(2, tags)
            return np.asarray(_HIGHEST_RATE * expit(log_odds - np.log(_HIGHEST_RATE)))

        def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
            rates = rates_in(parameters)
            lost, added = rates[:, :, None]
            belongs = 0.5 + 0.5 * np.tanh(parameters[:width] / 2 @ columns).reshape(tags, -1)  # quicker than expit
            likelihood = sign * (belongs * (1 - lost - added) + added) + is_absent + 1e-15
            slope = sign / likelihood
            where_it_belongs = slope * belongs
            totals = where_it_belongs.sum(axis=1)
            by_rates = np.array([totals, totals - slope.sum(axis=1)]) * rates * (1 - rates / _HIGHEST_RATE)
            by_weights = columns @ (where_it_belongs * (belongs - 1) * (1 - lost - added)).ravel()
            standard = (parameters - centres) / deviations
            gradient = np.r_[by_weights, by_rates.sum(axis=1), (tag_scales * by_rates).ravel()] + standard / deviations
            return standard @ standard / 2 - np.log(likelihood).sum(), gradient

        # The likelihood can have two peaks: a blunt model with few errors, and a sharp one with many.
        sharp = (
            centres
            + np.r_[[1] * NON_NEGATIVE_WEIGHTS, np.zeros(width - NON_NEGATIVE_WEIGHTS), 2, 2, np.zeros(2 * tags)]
        )
        bounds = [(0 if at < NON_NEGATIVE_WEIGHTS else None, None) for at in range(len(centres))]
        fits = [minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-7) for start in (centres, sharp)]
        best = min(fits, key=lambda fit: fit.fun).x
        weights = best[: width - 1] / scales
        return cls(weights, best[width - 1] - means @ weights, *rates_in(best))

    def odds_wrong(self, signals: Floats, given: Mask) -> Floats:
        log_odds = np.clip(signals @ self.weights + self.intercept, -30, 30).reshape(given.shape)
        extra, missing = self.added / (1 - self.lost), self.lost / (1 - self.added)
        return np.where(given, extra * np.exp(-log_odds), missing * np.exp(log_odds))


def _decisiveness(scores: Floats) -> Floats:
    """For each tag, from 0 to 1. Where the features leave many rows in doubt, its own rate would call them errors."""
    is_likely = scores > 0.3
    in_doubt = ((is_likely & (scores < 0.7)).sum(axis=0) + 1) / (is_likely.sum(axis=0) + 1)
    return np.asarray(np.maximum(0, 1 - in_doubt / _MOST_IN_DOUBT))
