"""`auto`: a calibrated chance that each label is wrong, and a cut that follows it.

It keeps LDNF's idea, that the distance from what K models predict measures noise, with stronger models, a scale
for each row, and a mixture that estimates how much noise there is.

>>> from labelsieve import filter_regression
>>> labels = [3 * size + size % 4 for size in range(40)]
>>> labels[25] *= 10
>>> (~filter_regression(range(40), labels).keep).nonzero()
(array([25]),)
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from labelsieve.arrays import Array, Mask
from labelsieve.cache import Cache, remembered
from labelsieve.inputs.table import Table
from labelsieve.learning.design import Design
from labelsieve.learning.duplicates import copy_groups, together
from labelsieve.learning.folds import FOLDS, assign_folds
from labelsieve.randomness import generator
from labelsieve.regression.auto.assessment import ASSESSMENT, assess
from labelsieve.regression.auto.ensemble import Ensemble
from labelsieve.regression.auto.forecast import GivenPredictions
from labelsieve.regression.auto.special_values import missing_value_codes
from labelsieve.regression.method import Judgement, Rows
from labelsieve.results import Notice
from labelsieve.threads import single_threaded_blas

FEWEST_ROWS_WITH_FEATURES, FEWEST_ROWS_WITH_PREDICTIONS = 15, 5
# A larger table is judged in random blocks, so that time grows in step with the rows and memory hardly grows.
BLOCK_ROWS = 60_000
FLAG_ABOVE = 0.4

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

    def judge(self, rows: Rows, cache: Cache) -> Judgement:
        rows.require(FEWEST_ROWS_WITH_FEATURES if isinstance(rows.evidence, Table) else FEWEST_ROWS_WITH_PREDICTIONS)
        is_code = missing_value_codes(rows.labels)
        assessment, cached = remembered(cache, rows.key("auto"), lambda: _assess_in_blocks(rows, is_code))
        probability = -np.expm1(-assessment["score"])
        warnings = [
            notice for notice, name in ((_WEAK, "is_weak"), (_TWO_MODES, "has_two_modes")) if assessment[name].any()
        ]
        if is_code.any():
            values = " and ".join(f"{value:g}" for value in np.unique(rows.labels[is_code]))
            message = f"{is_code.sum():,} labels are {values}, which looks like a code for a missing value."
            warnings.append(Notice("missing_value_code", message))
        return Judgement(
            suggested=assessment["suggested"],
            lower=assessment["lower"],
            upper=assessment["upper"],
            noise=rows.labels - assessment["suggested"],
            score=assessment["score"],
            probability=probability,
            drop=probability > FLAG_ABOVE,
            noise_rate=float(probability.mean()),
            warnings=warnings,
            cached=cached,
        )


def _assess_in_blocks(rows: Rows, is_code: Mask) -> Array:
    count = len(rows.labels)
    if isinstance(rows.evidence, Table):
        # In a table of measurements, rows close together are a fine grid, and are what the models learn from.
        copies = copy_groups(rows.evidence, with_near_copies=rows.evidence.is_embedding)
        folds = assign_folds(count, FOLDS, rows.seed, together(rows.groups, copies, FOLDS))
    blocks = generator(rows.seed, "blocks").permutation(count) % -(-count // BLOCK_ROWS)

    def assess_block(members: Mask) -> Array:
        evidence = rows.evidence
        if not isinstance(evidence, Table):
            return assess(
                rows.labels[members], is_code[members], lambda warp: GivenPredictions(warp.forward(evidence[members]))
            )
        design = Design.of(evidence.take(members), generator(rows.seed, "design"))
        block_folds = np.unique(folds[members], return_inverse=True)[1]
        return assess(rows.labels[members], is_code[members], lambda warp: Ensemble(design, block_folds, rows.seed))

    assessment = np.empty(count, ASSESSMENT)
    with single_threaded_blas:
        for block in range(blocks.max() + 1):
            assessment[blocks == block] = assess_block(blocks == block)
    return assessment
