"""One block of rows, from its labels to what is known of each: a probability, a suggestion and an interval."""

from pathlib import Path

import numpy as np

from labelsieve.arrays import Array, Floats, Mask
from labelsieve.decide.cuts import LEAST_PROBABILITY
from labelsieve.learning.folds import renumbered
from labelsieve.learning.posterior import load_posterior
from labelsieve.tasks.numbers.auto.causes import SLIPS, SPELLING_SLIPS, Causes
from labelsieve.tasks.numbers.auto.gaps import highest_probability, variance_lost
from labelsieve.tasks.numbers.auto.levels import with_levels_spared
from labelsieve.tasks.numbers.auto.mixture import HIGH
from labelsieve.tasks.numbers.auto.residuals import rank_correlation
from labelsieve.tasks.numbers.auto.signals import signals_of
from labelsieve.tasks.numbers.auto.special_values import resolution_of, spike_of
from labelsieve.tasks.numbers.auto.spike import Spike
from labelsieve.tasks.numbers.auto.study import Block, BlockModels, Study, study_of
from labelsieve.tasks.numbers.auto.warp import candidate_warps

POSTERIOR = Path(__file__).with_name("posterior.npz")
# As one array that a cache can hold. `slip` counts into `SLIPS` from 1, and `restored` is NaN where that is lost.
ASSESSMENT = np.dtype(
    [(name, "f8") for name in ("forecast", "lower", "upper", "probability", "restored")]
    + [("slip", "u1"), ("is_code", "?"), ("is_weak", "?"), ("has_two_modes", "?")]
)
FLAG_ABOVE = 0.4
_WEAK_CORRELATION = 0.2
_CHANCE_OF_A_CODE = 0.999
_FEWEST_BESIDE_A_SPIKE = 20


def assess(block: Block, is_code: Mask, models: BlockModels | None) -> tuple[Array, BlockModels | None]:
    """Also the models for the next block."""
    labels, assessment = block.labels, np.zeros(len(block.labels), ASSESSMENT)
    spike_value = spike_of(labels[~is_code])
    ordinary = ~is_code & (labels != spike_value)
    fewest = 1 if spike_value is None else _FEWEST_BESIDE_A_SPIKE
    if ordinary.sum() >= fewest and np.ptp(labels[ordinary]):
        models = _assess_ordinary(assessment, block, ordinary, models)
    else:  # nothing varies, or too little to learn from
        ends = np.quantile(labels[ordinary] if ordinary.any() else labels, [0, 0.5, 1], method="lower")
        assessment["lower"], assessment["forecast"], assessment["upper"] = ends
        assessment["is_weak"] = spike_value is not None
    assessment["is_code"], assessment["probability"][is_code] = is_code, _CHANCE_OF_A_CODE
    if spike_value is not None:
        points = block.forecaster_for(candidate_warps(labels)[0]).points
        _add_spike(
            assessment, labels, Spike.fit(spike_value, labels == spike_value, points, ~is_code, renumbered(block.folds))
        )
    return assessment, models


def _assess_ordinary(assessment: Array, block: Block, ordinary: Mask, models: BlockModels | None) -> BlockModels | None:
    study, causes, centre, models = study_of(block, ordinary, models)
    probability = load_posterior(POSTERIOR).chance_wrong(signals_of(study, causes))
    assessment["slip"][ordinary], assessment["restored"][ordinary] = _slips_that_fit(causes)
    is_spelling = (assessment["slip"] > 0) & (assessment["slip"] <= len(SPELLING_SLIPS))
    probability = with_levels_spared(probability, block.labels[ordinary], is_spelling[ordinary])
    assessment["probability"][ordinary] = probability

    trust = np.maximum(1 - probability, 1e-6)
    strength = rank_correlation(study.labels, study.forecast.centre, trust)
    assessment["is_weak"] = strength < max(_WEAK_CORRELATION, min(0.6, 2.5 / np.sqrt(ordinary.sum())))
    assessment["has_two_modes"] = (causes.chances[HIGH : HIGH + 2] @ trust).max() > len(trust) / 4
    scale = np.full(len(centre), np.median(causes.mixture.bell.scale))
    scale[ordinary] = causes.mixture.bell.scale
    residuals, lost = study.warp.forward(block.labels) - centre, variance_lost(block.features, centre)
    is_guess = ordinary & (lost > scale**2 / 4)
    scale[is_guess] = np.maximum(scale, np.sqrt(lost + np.median(scale) ** 2))[is_guess]
    highest = highest_probability(residuals[is_guess], scale[is_guess])
    assessment["probability"][is_guess] = np.minimum(assessment["probability"][is_guess], highest)
    assessment["probability"][ordinary] = _with_bands_spared(assessment["probability"][ordinary], study, causes)
    standard = residuals[ordinary] / scale[ordinary]
    # The interval is read from the trusted rows' own residuals, so it holds whatever their shape.
    quantiles = np.quantile(standard, [0.05, 0.5, 0.95], weights=trust, method="inverted_cdf")
    ends = _bounded_and_rounded(study.warp.back(centre + quantiles[:, None] * scale), study, trust)
    assessment["lower"], assessment["forecast"], assessment["upper"] = ends
    # Some slip of spelling fits almost any number, so none is reason to drop a label that fits as it is.
    is_at_home = is_spelling & (ends[0] <= block.labels) & (block.labels <= ends[2])
    assessment["probability"][is_at_home] = assessment["probability"][is_at_home].clip(max=FLAG_ABOVE)
    return models


def _with_bands_spared(probability: Floats, study: Study, causes: Causes) -> Floats:
    """A band may also be a bad batch, so a label that fits one is left in doubt, below every cut."""
    highest = highest_probability(study.warp.forward(study.labels) - study.band_centre, causes.mixture.bell.scale)
    is_in_band = study.band_centre != study.forecast.centre
    return np.where(is_in_band, np.minimum(probability, np.maximum(highest, LEAST_PROBABILITY)), probability)


def _slips_that_fit(causes: Causes) -> tuple[Array, Floats]:
    """Supposing that a label is wrong, the slip that is likelier than all other causes together."""
    rows, likeliest = np.arange(causes.chances.shape[1]), causes.likeliest
    numbers = np.array([SLIPS.index(code) + 1 if code else 0 for code in causes.codes])
    fits = causes.chances[likeliest, rows] > causes.suspicion / 2
    return numbers[likeliest] * fits, causes.restored[likeliest, rows]


def _bounded_and_rounded(ends: Floats, study: Study, trust: Floats) -> tuple[Floats, Floats, Floats]:
    """A bound that many labels sit on or near, such as 0 or the top rating, is not crossed. Whole labels stay whole."""
    believed = study.labels[trust >= min(0.5, trust.max())]
    least = 0 if believed.min() >= 0 and np.median(believed) > 0 else -np.inf
    lowest, highest = (
        end if (believed == end).mean() > 0.01 + 1 / len(believed) else other
        for end, other in ((believed.min(), least), (believed.max(), np.inf))
    )
    lower, middle, upper = np.clip(ends, lowest, highest)
    if (believed == believed.round()).all():
        middle = middle.round()
    return np.minimum(lower, middle), middle, np.maximum(upper, middle)


def _add_spike(assessment: Array, labels: Floats, spike: Spike) -> None:
    assessment["is_weak"] &= not spike.is_predictable
    assessment["forecast"][spike.chance > 0.5] = spike.value
    # Among counts, a 1 in place of a 0 is chance. Where there are only two values, it is the only error there is.
    step = resolution_of(labels) * (len(np.unique(labels)) > 2)
    is_misplaced = (spike.misplaced > assessment["probability"]) & (np.abs(labels - assessment["forecast"]) > step)
    assessment["probability"][is_misplaced], assessment["slip"][is_misplaced] = spike.misplaced[is_misplaced], 0
    for end, widen in (("lower", np.minimum), ("upper", np.maximum)):
        widened = np.where(spike.chance > 0.05, widen(assessment[end], spike.value), assessment[end])
        assessment[end] = np.where(spike.chance > 0.95, spike.value, widened)
