"""Edited nearest neighbours on discretised labels (DiscENN), a baseline of the LDNF paper.

Labels fall into `bins` of equal width. A row is dropped when another bin is more common than its own among its
9 neighbours.

>>> from labelsieve import filter_regression
>>> labels = [1] * 5 + [9] + [1] * 14
>>> (~filter_regression(range(20), labels, method="disc_enn").keep).nonzero()
(array([5]),)
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from labelsieve.cache import cached_predictions
from labelsieve.learning.neighbours.exact import nearest_others
from labelsieve.store import Cache
from labelsieve.tasks.numbers.editing import NEIGHBOURS, points_for_editing
from labelsieve.tasks.numbers.method import NumericJudgement, Rows, check_parameter


@dataclass(frozen=True)
class DiscEnn:
    estimates_noise: ClassVar[bool] = False

    bins: float = 10

    def __post_init__(self) -> None:
        check_parameter("bins", self.bins >= 2 and float(self.bins).is_integer(), "a whole number of 2 or more")

    def judge(self, rows: Rows, cache: Cache) -> NumericJudgement:
        points = points_for_editing(rows)
        neighbours, cached = cached_predictions(
            cache, rows.inputs_of("disc_enn"), lambda: nearest_others(points, NEIGHBOURS)
        )
        position = (rows.labels - rows.labels.min()) / (np.ptp(rows.labels) or 1.0)
        bins = np.minimum(np.floor(position * self.bins), self.bins - 1)

        bins_around = bins[neighbours]
        most_votes = (bins_around[:, :, None] == bins_around[:, None, :]).sum(axis=2).max(axis=1)
        own_votes = (bins_around == bins[:, None]).sum(axis=1)
        drop = own_votes < most_votes
        around = rows.labels[neighbours]
        suggested = np.median(around, axis=1)
        return NumericJudgement(
            suggested=suggested,
            lower=around.min(axis=1),
            upper=around.max(axis=1),
            noise=rows.labels - suggested,
            score=(most_votes - own_votes) / NEIGHBOURS,
            flagged=drop,
            cached=cached,
        )
