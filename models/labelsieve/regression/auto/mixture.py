"""From residuals to the chance that each label is wrong: a mixture, fitted by expectation-maximisation.

A label comes from one of these sources:

    honest    a Student-t around the forecast, at the row's own scale, leaning to one side if the residuals do
    scatter   the true value plus an error at least as wide as the labels themselves
    stray     some other row's label, as after a bad join
    gross     anything at all, such as a slipped decimal point
    high/low  the true value plus a fixed offset, as from one source that reads high

With weak features, honest labels can look stray or offset. Those sources count as wrong only as far as the
features are strong enough to tell.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from labelsieve.arrays import Floats
from labelsieve.regression.auto.densities import Tilt, marginal, student
from labelsieve.regression.auto.forecast import Forecast

HONEST, SCATTER, STRAY, GROSS, HIGH, LOW = range(6)
_FIRST_SHARES = np.array([0.9, 0.06, 0.02, 0.001, 0.01, 0.01])
_PRIOR_ROWS = np.array([1, 0.1, 0.1, 0.1, 0.01, 0.01])
_MOST_STRAY = 0.15
_HONEST_FREEDOM = 7
_SCATTER_FREEDOM = 10
_GROSS_SCALE = 10.0
# In label standard deviations. An exact function of the features is never fitted exactly.
_LEAST_SCALE = 0.004
_HINT_PENALTY = 30.0
_LEAST_OFFSET_IN_SCALES = 2.5
_OFFSET_ROWS_BY_CHANCE = 3
_SHARE_BY_VOTES = 0.03
# A rating that is one point from its forecast is a difference of opinion.
_LEAST_ERROR_IN_STEPS = 2.0
_MOST_LEAN = 0.1
_LEAST_SCALE_IN_DISAGREEMENTS = 0.5
_STRAY_RAMP = (0.85, 0.92)
_OFFSET_RAMP = (0.2, 0.4)
_LEAST_BLAME = 0.1
_LEAST_SCATTER_IN_SPREADS = 1.2


@dataclass(frozen=True)
class Mixture:
    """`right` and `wrong` are each label's density under the two accounts; `strength` is a rank correlation."""

    right: Floats
    wrong: Floats
    scale: Floats
    strength: float
    has_two_modes: bool

    @property
    def probability(self) -> Floats:
        return self.wrong / (self.right + self.wrong)


def fit_mixture(labels: Floats, forecast: Forecast, steps: Floats, *, is_rough: bool) -> Mixture:
    """`steps` is the labels' resolution at each row. A rough fit, for comparing warps, has no tilt, lean or strays."""
    residuals = labels - forecast.centre
    typical = float(np.median(np.abs(residuals))) + _LEAST_SCALE
    least_variance = steps**2 / 8 + _LEAST_SCALE**2 + (_LEAST_SCALE_IN_DISAGREEMENTS * forecast.doubts[0]) ** 2
    honest = _HonestScatter(forecast, typical, least_variance)
    step = float(np.median(steps))
    tilt, tilted = Tilt(labels, step), np.ones(len(labels))
    least_error = _LEAST_ERROR_IN_STEPS * step
    present = np.array([1, 1, not is_rough, 1, 1, 1])
    shares, scatter = _FIRST_SHARES * present, 2.0
    offsets = _beyond(np.quantile(residuals, [0.96, 0.04]), 3.6 * typical)
    trust = student(residuals, 1.8 * typical, _HONEST_FREEDOM)

    for iteration in range(15 if is_rough else 30):
        scale, sided_scale = honest.scales(residuals)
        if iteration % 5 == 0:
            spread = _deviation(labels, trust)
            stray = marginal(labels, trust, max(0.12 * spread, 0.45 * step))
            voted = _density_by_votes(labels, forecast, scale)
            if iteration and not is_rough:
                tilted = tilt.factors(forecast.centre, scale, trust)
        widened = np.hypot(scatter, scale)
        bell = student(residuals, sided_scale, _HONEST_FREEDOM) * sided_scale / scale
        densities = shares[:, None] * np.array(
            [
                ((1 - _SHARE_BY_VOTES) * bell + _SHARE_BY_VOTES * voted) * tilted,
                student(residuals, widened, _SCATTER_FREEDOM),
                stray,
                student(residuals, _GROSS_SCALE, 1),
                *student(residuals - offsets[:, None], scale, _HONEST_FREEDOM),
            ]
        )
        sources = densities / densities.sum(axis=0)
        trust = sources[HONEST]

        counts = sources.sum(axis=1)
        counts[HIGH:] = np.maximum(counts[HIGH:] - _OFFSET_ROWS_BY_CHANCE, 0)
        shares = (counts + _PRIOR_ROWS) * present / len(labels)
        shares[STRAY] = min(shares[STRAY], _MOST_STRAY)
        honest.learn(residuals, trust, may_lean=not is_rough)
        pull = sources[SCATTER] * (_SCATTER_FREEDOM + 1) / (_SCATTER_FREEDOM + (residuals / widened) ** 2)
        scatter = np.sqrt(
            max(
                max(_LEAST_SCATTER_IN_SPREADS * spread, least_error) ** 2,
                (pull @ (residuals**2 - scale**2) + 4) / (counts[SCATTER] + 1),
            )
        )
        precision = sources[HIGH:] / scale**2 + 1e-12
        least_offset = max(_LEAST_OFFSET_IN_SCALES * float(np.median(scale)), spread, least_error)
        offsets = _beyond(precision @ residuals / precision.sum(axis=1), least_offset)

    strength = _rank_correlation(labels, forecast.centre, trust)
    if strength > _OFFSET_RAMP[1]:  # ranks understate features that settle which of a few tight clusters a label is in
        strength = max(strength, 1 - 2 * float(np.median(scale)) / spread)
    blame = np.array([0, 1, np.interp(strength, _STRAY_RAMP, [_LEAST_BLAME, 1]), 1, 1, 1])
    blame[HIGH:] = np.interp(strength, _OFFSET_RAMP, [0, 1]) * np.interp(shares[HIGH:], [0.25, 0.33], [1, 0])
    if strength < _OFFSET_RAMP[0]:  # then only errors far beyond any honest tail are errors
        blame[STRAY], blame[SCATTER] = 0, np.interp(scatter / np.median(scale), [5, 10], [0, 1])
    return Mixture((1 - blame) @ densities, blame @ densities, scale, strength, bool(shares[HIGH:].max() > 0.25))


class _HonestScatter:
    """Each row's scale, log-linear in the forecast's hints, and wider on one side by a factor that all rows share."""

    def __init__(self, forecast: Forecast, typical: float, least_variance: Floats) -> None:
        self._hints, self._least_variance = forecast.scale_hints(typical), least_variance
        self._penalty = np.r_[1e-9, np.full(self._hints.shape[1] - 1, _HINT_PENALTY)]
        self._slopes = np.r_[np.log(1.2 * typical), np.zeros(self._hints.shape[1] - 1)]
        self._lean = 0.0

    def scales(self, residuals: Floats) -> tuple[Floats, Floats]:
        """The row's scale, and the scale on its residual's side."""
        scale = np.sqrt(np.exp(2 * np.minimum(self._hints @ self._slopes, 20)) + self._least_variance)
        return scale, scale * (1 + self._lean * np.sign(residuals))

    def learn(self, residuals: Floats, trust: Floats, *, may_lean: bool) -> None:
        """One step of Fisher scoring."""
        scale, sided_scale = self.scales(residuals)
        squares = (residuals / sided_scale) ** 2
        excess = trust * ((_HONEST_FREEDOM + 1) * squares / (_HONEST_FREEDOM + squares) - 1)
        information = 2 * _HONEST_FREEDOM / (_HONEST_FREEDOM + 3)
        gradient = self._hints.T @ (excess * (1 - self._least_variance / scale**2)) - self._penalty * self._slopes
        curvature = information * (self._hints.T * trust) @ self._hints + np.diag(self._penalty)
        self._slopes += np.clip(np.linalg.solve(curvature, gradient), -1, 1)
        if may_lean:
            step = excess @ np.sign(residuals) / (information * trust.sum() + _HINT_PENALTY)
            self._lean = float(np.clip(self._lean + step, -_MOST_LEAN, _MOST_LEAN))


def _density_by_votes(labels: Floats, forecast: Forecast, scale: Floats) -> Floats:
    if forecast.votes is None:
        return student(labels - forecast.centre, scale, _HONEST_FREEDOM)
    by_tree = student(labels[:, None] - forecast.votes, scale[:, None], _HONEST_FREEDOM)
    return np.asarray((by_tree.sum(axis=1) - by_tree.max(axis=1)) / by_tree.shape[1])  # one tree alone is a fluke


def _beyond(offsets: Floats, least: float) -> Floats:
    return np.array([max(offsets[0], least), min(offsets[1], -least)])


def _deviation(values: Floats, weights: Floats) -> float:
    return float(np.sqrt(np.cov(values, aweights=weights + 1e-300, ddof=0))) + _LEAST_SCALE


def _rank_correlation(first: Floats, second: Floats, weights: Floats) -> float:
    covariance = np.cov(rankdata(first), rankdata(second), aweights=weights + 1e-300, ddof=0)
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1] + 1e-12))
