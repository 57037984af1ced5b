"""How plain a wrong class must be to be caught in this set: plant some in a copy, and count.

A planted label is the row's likeliest other class, as a person's mistake would be. Its size is the lead of the right
class's probability over that one's.
"""

from collections.abc import Callable

import numpy as np

from labelsieve.arrays import Indexes, Mask
from labelsieve.classification.verdicts import Verdicts
from labelsieve.randomness import generator
from labelsieve.results import SelfTest
from labelsieve.self_test import planting_plan, tally

_SIZES = np.array([0, 0.25, 0.5, 0.75, 0.9])


def run_self_test(
    verdicts: Verdicts, flagged: Mask, flags_for: Callable[[Indexes], Mask], seed: int, *, is_row_by_row: bool
) -> SelfTest:
    """Where rows are judged one by one, planted errors cannot affect each other, so every row gets one."""
    candidates = np.flatnonzero(~flagged & (verdicts.rival != verdicts.given))
    planted = [candidates]
    if not is_row_by_row:
        copies, count = planting_plan(len(flagged), len(candidates), len(_SIZES))
        rng = generator(seed, "self-test")
        planted = [rng.choice(candidates, count, replace=False) for _ in range(copies)]

    caught = []
    for rows in planted:
        labels = verdicts.given.copy()
        labels[rows] = verdicts.rival[rows]
        caught.append(flags_for(labels)[rows])
    leads = (verdicts.own - verdicts.best_other)[np.concatenate(planted)]
    return tally(_SIZES, np.digitize(leads, _SIZES[1:]), np.concatenate(caught))
