"""One block of rows from labels to probabilities: forecast, fit the mixture, distrust the suspects, and repeat."""

from collections.abc import Callable

import numpy as np

from labelsieve.arrays import Array, Floats, Mask
from labelsieve.regression.auto.forecast import Forecast, Forecaster
from labelsieve.regression.auto.mixture import Mixture, fit_mixture
from labelsieve.regression.auto.special_values import resolution_of, spike_of
from labelsieve.regression.auto.spike import Spike
from labelsieve.regression.auto.warp import Warp, candidate_warps

# What is known of a row, as one array that a cache can hold. `score` is -log(1 - probability).
ASSESSMENT = np.dtype(
    [("suggested", "f8"), ("lower", "f8"), ("upper", "f8"), ("score", "f8"), ("is_weak", "?"), ("has_two_modes", "?")]
)
WEAK_CORRELATION = 0.2
_CODE_SCORE = -np.log(0.001)
_REFITS = 2
_FEWEST_BESIDE_A_SPIKE = 20
_GAIN_FOR_A_LOGARITHM = 0.02


def assess(labels: Floats, is_code: Mask, forecaster_for: Callable[[Warp], Forecaster]) -> Array:
    assessment = np.zeros(len(labels), ASSESSMENT)
    spike_value = spike_of(labels[~is_code])
    ordinary = ~is_code & (labels != spike_value)
    fewest = 1 if spike_value is None else _FEWEST_BESIDE_A_SPIKE
    if ordinary.sum() >= fewest and np.ptp(labels[ordinary]):
        _assess_ordinary(assessment, labels, ordinary, forecaster_for)
    else:  # nothing varies, or too little to learn from
        ends = np.quantile(labels[ordinary] if ordinary.any() else labels, [0, 0.5, 1], method="lower")
        assessment["lower"], assessment["suggested"], assessment["upper"] = ends
        assessment["is_weak"] = spike_value is not None
    assessment["score"][is_code] = _CODE_SCORE
    if spike_value is not None:
        on_spike = labels == spike_value
        forecaster = forecaster_for(candidate_warps(labels)[0])
        scores = forecaster.chance_of(on_spike.astype(float), (~is_code).astype(float))
        _add_spike(assessment, Spike.fit(spike_value, on_spike, scores))
    return assessment


def _assess_ordinary(
    assessment: Array, labels: Floats, ordinary: Mask, forecaster_for: Callable[[Warp], Forecaster]
) -> None:
    resolution = resolution_of(labels[ordinary])

    def mixture_for(warp: Warp, forecast: Forecast, *, is_rough: bool = False) -> Mixture:
        steps = (
            np.exp(np.log(resolution) + warp.log_slope(labels[ordinary])) if resolution else np.zeros(ordinary.sum())
        )
        return fit_mixture(warp.forward(labels[ordinary]), forecast.take(ordinary), steps, is_rough=is_rough)

    def log_likelihoods(start: tuple[Warp, Forecaster, Forecast]) -> Floats:
        mixture = mixture_for(start[0], start[2], is_rough=True)
        return np.log(mixture.right + mixture.wrong) + start[0].log_slope(labels[ordinary])

    starts = []
    for warp in candidate_warps(labels[ordinary]):
        forecaster = forecaster_for(warp)
        starts.append((warp, forecaster, forecaster.rough(warp.forward(labels), ordinary.astype(float))))
    # A logarithm hides large errors, so it must suit the rows at large and not just a few of them.
    gains = np.clip(log_likelihoods(starts[1]) - log_likelihoods(starts[0]), -3, 3) if len(starts) > 1 else np.zeros(1)
    warp, forecaster, forecast = starts[int(gains.mean() > _GAIN_FOR_A_LOGARITHM)]

    trust = np.zeros(len(labels))
    for refit in range(_REFITS + 1):
        if refit:
            forecast = forecaster.refined(warp.forward(labels), trust, is_last=refit == _REFITS)
        mixture = mixture_for(warp, forecast)
        trust[ordinary] = np.maximum(1 - mixture.probability, 1e-6)

    assessment["score"][ordinary] = np.log1p(mixture.wrong / (mixture.right + 1e-200))
    assessment["is_weak"] = mixture.strength < max(WEAK_CORRELATION, min(0.6, 2.5 / np.sqrt(ordinary.sum())))
    assessment["has_two_modes"] = mixture.has_two_modes
    _suggest(assessment, labels, ordinary, trust, warp, forecast, mixture)


def _suggest(
    assessment: Array, labels: Floats, ordinary: Mask, trust: Floats, warp: Warp, forecast: Forecast, mixture: Mixture
) -> None:
    """The interval is read from the trusted rows' own residuals, so it holds whatever their shape."""
    scale = np.full(len(labels), np.median(mixture.scale))
    scale[ordinary] = mixture.scale
    standard = (warp.forward(labels) - forecast.centre) / scale
    quantiles = np.quantile(standard, [0.05, 0.5, 0.95], weights=trust, method="inverted_cdf")
    believed = labels[trust >= min(0.5, trust.max())]
    lower, suggested, upper = (warp.back(forecast.centre + quantile * scale) for quantile in quantiles)
    # A bound that many labels sit on or near, such as 0 or the top rating, is not crossed.
    least = 0 if believed.min() >= 0 and np.median(believed) > 0 else -np.inf
    lowest, highest = (
        end if (believed == end).mean() > 0.01 + 1 / len(believed) else other
        for end, other in ((believed.min(), least), (believed.max(), np.inf))
    )
    lower, suggested, upper = np.clip([lower, suggested, upper], lowest, highest)
    if (believed == believed.round()).all():
        suggested = suggested.round()
    assessment["suggested"] = suggested
    assessment["lower"], assessment["upper"] = np.minimum(lower, suggested), np.maximum(upper, suggested)


def _add_spike(assessment: Array, spike: Spike) -> None:
    assessment["score"] -= np.log1p(-spike.misplaced)
    assessment["is_weak"] &= not spike.is_predictable
    assessment["suggested"][spike.chance > 0.5] = spike.value
    for end, widen in (("lower", np.minimum), ("upper", np.maximum)):
        widened = np.where(spike.chance > 0.05, widen(assessment[end], spike.value), assessment[end])
        assessment[end] = np.where(spike.chance > 0.95, spike.value, widened)
