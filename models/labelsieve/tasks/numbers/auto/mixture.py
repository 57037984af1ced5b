"""The honest scatter around the forecasts, and the errors of no particular kind, by expectation-maximisation.

    honest    a bell around the forecast, at the row's own scale
    scatter   the true value plus an error at least as wide as the labels themselves
    stray     some other row's label, as after a bad join
    gross     anything at all
    high/low  the true value plus a fixed offset, as from one source that reads high

Honest labels of an odd shape land among these errors too. The mixture finds suspects, and gives no verdict.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from labelsieve.arrays import Floats
from labelsieve.tasks.numbers.auto.densities import FREEDOM, Bell, Marginal, Tilt, student
from labelsieve.tasks.numbers.auto.forecast import Forecast

SOURCES = HONEST, SCATTER, STRAY, GROSS, HIGH, LOW = range(6)
PRIOR_ROWS = 0.1
_FIRST_SHARES = np.array([0.9, 0.06, 0.02, 0.001, 0.01, 0.01])
_MOST_STRAY = 0.15
_SCALE_RIDGE_PENALTY = 30.0
# These two are in label standard deviations. An exact function of the features is never fitted exactly.
_GROSS_SCALE, _LEAST_SCALE = 10.0, 0.004
_LEAST_OFFSET_IN_SCALES = 2.5


@dataclass(frozen=True)
class Mixture:
    """`densities` has a row for each source. `spread` is the standard deviation of the trusted labels."""

    bell: Bell
    marginal: Marginal
    densities: Floats
    shares: Floats
    spread: float
    scatter: float
    offsets: Floats


def fit_mixture(labels: Floats, forecast: Forecast, steps: Floats, *, is_rough: bool = False) -> Mixture:
    """`steps` is the labels' resolution at each row. A rough fit, for comparing warps, has no tilt and no strays."""
    residuals, step = labels - forecast.centre, float(np.median(steps))
    typical = float(np.median(np.abs(residuals))) + _LEAST_SCALE
    scales = _Scales(forecast, typical, steps**2 / 8 + _LEAST_SCALE**2 + forecast.uncertainties[0] ** 2 / 4)
    tilt, shares, scatter = Tilt.flat(labels, step), _FIRST_SHARES.copy(), 2.0
    offsets = _beyond(np.quantile(residuals, [0.96, 0.04]), 3.6 * typical)
    trust = student(residuals, 1.8 * typical)

    for iteration in range(10 if is_rough else 20):
        scale = scales.current()
        if iteration % 5 == 0:
            spread = float(np.sqrt(np.cov(labels, aweights=trust + 1e-300, ddof=0))) + _LEAST_SCALE
            marginal = Marginal.of(labels, trust, max(0.12 * spread, 0.45 * step))
            stray = marginal.at(labels) * (not is_rough)
            if iteration and not is_rough:
                tilt = tilt.refitted(labels, forecast.centre, scale, trust)
        bell, widened = Bell(forecast.centre, scale, tilt), np.hypot(scatter, scale)
        offset = student(residuals - offsets[:, None], scale)
        gross = student(residuals, _GROSS_SCALE, 1)
        densities = np.array([bell.at(labels), student(residuals, widened), stray, gross, *offset])
        sources = responsibilities(shares[:, None] * densities)
        trust, counts = sources[HONEST], sources.sum(axis=1)

        shares = (counts + PRIOR_ROWS) / len(labels)
        shares[STRAY] = min(shares[STRAY], _MOST_STRAY)
        scales.learn(residuals, trust)
        # An error is at least as large as the labels' spread, and two of their steps: one off is a matter of opinion.
        least = max(spread, 2 * step)
        pull = sources[SCATTER] * (FREEDOM + 1) / (FREEDOM + (residuals / widened) ** 2)
        scatter = np.sqrt(max(least**2, (pull @ (residuals**2 - scale**2) + 4) / (counts[SCATTER] + 1)))
        precision = sources[HIGH:] / scale**2 + 1e-12
        least = max(least, _LEAST_OFFSET_IN_SCALES * float(np.median(scale)))
        offsets = _beyond(precision @ residuals / precision.sum(axis=1), least)
    return Mixture(bell, marginal, densities, shares, spread, scatter, offsets)


def responsibilities(joint: Floats) -> Floats:
    return np.asarray(joint / joint.sum(axis=0))


class _Scales:
    """Each row's honest scale: log-linear in the rank of its forecast and in the forecast's uncertainties."""

    def __init__(self, forecast: Forecast, typical: float, least_variance: Floats) -> None:
        rank = rankdata(forecast.centre) / len(forecast.centre) - 0.5
        covariates = np.column_stack(
            [rank, rank**2, *(np.log(uncertainty + 0.1 * typical) for uncertainty in forecast.uncertainties)]
        )
        self._covariates = np.column_stack(
            [np.ones(len(rank)), (covariates - covariates.mean(axis=0)) / (covariates.std(axis=0) + 1e-9)]
        )
        self._least_variance = least_variance
        self._penalty = np.r_[1e-9, np.full(covariates.shape[1], _SCALE_RIDGE_PENALTY)]
        self._slopes = np.r_[np.log(1.2 * typical), np.zeros(covariates.shape[1])]

    def current(self) -> Floats:
        return np.asarray(np.sqrt(np.exp(2 * np.minimum(self._covariates @ self._slopes, 20)) + self._least_variance))

    def learn(self, residuals: Floats, trust: Floats) -> None:
        """One step of Fisher scoring."""
        variance = self.current() ** 2
        squares = residuals**2 / variance
        excess = trust * ((FREEDOM + 1) * squares / (FREEDOM + squares) - 1)
        gradient = self._covariates.T @ (excess * (1 - self._least_variance / variance)) - self._penalty * self._slopes
        curvature = 2 * FREEDOM / (FREEDOM + 3) * (self._covariates.T * trust) @ self._covariates + np.diag(
            self._penalty
        )
        self._slopes += np.clip(np.linalg.solve(curvature, gradient), -1, 1)


def _beyond(offsets: Floats, least: float) -> Floats:
    return np.array([max(offsets[0], least), min(offsets[1], -least)])
