"""The self-test's errors in class labels.

A planted label is the row's likeliest other class, as a person's mistake would be. Its size is the lead of the right
class's probability over that one's.
"""

import numpy as np

from labelsieve.arrays import Indexes
from labelsieve.decide.self_test import Planting
from labelsieve.tasks.classes.judgement import ClassJudgement

_SIZES = np.array([0, 0.25, 0.5, 0.75, 0.9])


def class_planting(judgement: ClassJudgement, *, is_row_by_row: bool) -> Planting:
    verdicts = judgement.verdicts

    def plant(rows: Indexes, wanted_sizes: Indexes, rng: np.random.Generator) -> tuple[Indexes, Indexes]:
        labels = verdicts.given.copy()
        labels[rows] = verdicts.rival[rows]
        return labels, np.digitize((verdicts.own - verdicts.best_other)[rows], _SIZES[1:])

    candidates = ~judgement.flagged & (verdicts.rival != verdicts.given)
    return Planting(candidates=candidates, sizes=_SIZES, plant=plant, is_row_by_row=is_row_by_row)
