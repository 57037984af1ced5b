"""`auto`: a calibrated chance that each label is wrong, and a cut that follows it.

It keeps LDNF's idea, that the distance from what K models predict measures noise, with stronger models, a scale
for each row, the common slips, and a learnt step that tells errors from honest surprises.

>>> from labelsieve import filter_regression
>>> labels = [3 * size + size % 4 for size in range(40)]
>>> labels[25] *= 10
>>> result = filter_regression(range(40), labels)
>>> (~result.keep).nonzero(), result.slip[25], int(result.suggested[25])
((array([25]),), 'decimal', 76)
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.stats import rankdata

from labelsieve.api.results import Notice
from labelsieve.arrays import Array, Floats, Mask
from labelsieve.cache import cached_predictions
from labelsieve.decide.cohorts import with_own_rates
from labelsieve.decide.cuts import LEAST_PROBABILITY, doubt_threshold
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.parts import kept_part
from labelsieve.store import Cache
from labelsieve.tasks.numbers.auto.assessment import ASSESSMENT, FLAG_ABOVE, assess
from labelsieve.tasks.numbers.auto.blocks import blocks_of
from labelsieve.tasks.numbers.auto.causes import SLIPS
from labelsieve.tasks.numbers.auto.codes import missing_value_codes
from labelsieve.tasks.numbers.auto.reference import blocks_against
from labelsieve.tasks.numbers.auto.study import Block, BlockModels
from labelsieve.tasks.numbers.auto.times import origins_of, step_of
from labelsieve.tasks.numbers.method import NumericJudgement, Rows
from labelsieve.threads import single_threaded_blas

FEWEST_ROWS_WITH_FEATURES, FEWEST_ROWS_WITH_PREDICTIONS = 15, 5
_SATURATED_PROBABILITY = 0.99
# Their own rate of errors raises the probabilities of new rows. This cut flags right ones as rarely as the other does.
_FLAG_NEW_ROWS_ABOVE = 0.55
# A few new rows are too few to find their own threshold.
_FEW_ROWS, _DOUBT_IN_A_FEW_ROWS = 50, 0.1

_WEAK = Notice(
    "weak_features",
    "The features say little about the labels, so only errors far outside the labels' own spread can be found.",
)
_TWO_MODES = Notice(
    "two_modes",
    "Rows that look alike have labels at two levels. Both are common, so both are taken as right; "
    "a column that tells them apart would settle it.",
)


@dataclass(frozen=True)
class Auto:
    estimates_noise: ClassVar[bool] = True

    def judge(self, rows: Rows, cache: Cache) -> NumericJudgement:
        rows.require(
            FEWEST_ROWS_WITH_FEATURES if isinstance(rows.evidence, FeatureMatrix) else FEWEST_ROWS_WITH_PREDICTIONS
        )
        if rows.referenced:
            assessment, cached = _assess_in_blocks(rows, cache)
        else:
            assessment, cached = cached_predictions(
                cache, rows.inputs_of("auto"), lambda: _assess_in_blocks(rows, cache)[0]
            )
        probability = assessment["probability"]
        drop = probability > (_FLAG_NEW_ROWS_ABOVE if rows.referenced else FLAG_ABOVE)
        # With weak features all rows are about as likely, and only those that stand out repay a look.
        of_new = probability[rows.referenced.is_new] if rows.referenced else probability
        least_doubt = max(2 * of_new.mean() * assessment["is_weak"].all(), doubt_threshold(of_new))
        doubtful = drop | (
            probability > (_DOUBT_IN_A_FEW_ROWS if len(of_new) < _FEW_ROWS and rows.referenced else least_doubt)
        )
        has_slip = doubtful & (probability > LEAST_PROBABILITY) & (assessment["slip"] > 0)
        slip = np.array([None, *SLIPS])[assessment["slip"] * has_slip]
        suggested = np.where(
            has_slip & ~np.isnan(assessment["restored"]), assessment["restored"], assessment["forecast"]
        )
        return NumericJudgement(
            suggested=suggested,
            lower=assessment["lower"],
            upper=assessment["upper"],
            noise=rows.labels - suggested,
            score=score_of(probability, np.abs(rows.labels / 2 - suggested / 2)),
            probability=probability,
            flagged=drop,
            doubtful=doubtful,
            slip=slip,
            forecast=assessment["forecast"],
            warnings=_warnings(rows.labels, assessment, drop & (slip == "default")),
            cached=cached,
        )


def _assess_in_blocks(rows: Rows, cache: Cache) -> tuple[Array, bool]:
    """Also whether the cache had a reference's models."""
    table = rows.evidence if isinstance(rows.evidence, FeatureMatrix) else None
    origins = origins_of(rows.labels, table) if rows.is_time else 0
    is_code = missing_value_codes(rows.labels, table) & (not rows.is_time)
    assessment, since_origins = np.zeros(len(rows.labels), ASSESSMENT), replace(rows, labels=rows.labels - origins)
    with single_threaded_blas:
        blocks, cached = (
            blocks_against(rows.referenced, since_origins, cache)
            if rows.referenced
            else (blocks_of(since_origins), False)
        )
        is_assessed, models = np.zeros(len(assessment), dtype=bool), None
        for members, block in blocks:
            if is_assessed.any():
                found = _kept_assessment(block, is_code[members], models)
            else:  # the first keeps its models' forecasts as parts
                found, models = assess(block, is_code[members], None)
            if rows.referenced:
                found["probability"] = with_own_rates(
                    found["probability"], rows.referenced.is_new[members].astype(np.intp)
                )
            assessment[members], is_assessed[members] = found, True
    for name in ("lower", "forecast", "upper"):  # most of a large reference
        assessment[name][~is_assessed] = since_origins.labels[~is_assessed]
    assessment["is_weak"][~is_assessed] = assessment["is_weak"].any()
    step = step_of(rows.labels) if rows.is_time else 1
    for name, whole in (("lower", np.floor), ("forecast", np.round), ("upper", np.ceil), ("restored", np.round)):
        assessment[name] += origins
        if step > 1:
            assessment[name] = step * whole(assessment[name] / step)
    return assessment, cached


def _kept_assessment(block: Block, is_code: Mask, models: BlockModels | None) -> Array:
    return kept_part(lambda: [assess(block, is_code, models)[0]])[0]


def score_of(probability: Floats, distance: Floats) -> Floats:
    """-log(1 - probability). Where that is low, or all but certain, the distance from the suggestion ranks the rows."""
    rank = (rankdata(distance, method="min") - 1) / len(distance)
    score = -np.log1p(-probability.clip(LEAST_PROBABILITY * rank**8, _SATURATED_PROBABILITY))
    return np.asarray(score + rank * (probability > _SATURATED_PROBABILITY))


def _warnings(labels: Floats, assessment: Array, is_default: Mask) -> list[Notice]:
    found = [notice for notice, name in ((_WEAK, "is_weak"), (_TWO_MODES, "has_two_modes")) if assessment[name].any()]
    for code, marked, likeness in (
        ("missing_value_code", assessment["is_code"], "a code for a missing value"),
        ("repeated_value", np.isin(labels, labels[is_default]), "a default that was typed in"),
    ):
        if marked.any():
            values = " and ".join(f"{value:.15g}" for value in np.unique(labels[marked]))
            found.append(Notice(code, f"{marked.sum():,} labels are {values}, which looks like {likeness}."))
    return found
