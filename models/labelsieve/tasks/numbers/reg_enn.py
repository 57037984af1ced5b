"""Edited nearest neighbours for regression (RegENN), a baseline of the LDNF paper.

Rows are visited in order. One is removed, and is no longer anyone's neighbour, when its label lies further from the
mean of its 9 neighbours' labels than `alpha` of their standard deviations.

>>> from labelsieve import filter_regression
>>> labels = [*range(5), 500, *range(6, 20)]
>>> (~filter_regression(range(20), labels, method="reg_enn").keep).nonzero()
(array([5]),)
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from labelsieve.cache import cached_predictions
from labelsieve.learning.neighbours.exact import nearest_others, ranked
from labelsieve.store import Cache
from labelsieve.tasks.numbers.editing import NEIGHBOURS, points_for_editing
from labelsieve.tasks.numbers.method import NumericJudgement, Rows, check_parameter

# Spare neighbours stand in for removed ones, so that few rows need a second search.
_CANDIDATES = 2 * NEIGHBOURS
_LARGEST_SCORE = 1e12


@dataclass(frozen=True)
class RegEnn:
    estimates_noise: ClassVar[bool] = False

    alpha: float = 6.0

    def __post_init__(self) -> None:
        check_parameter("alpha", 0 < self.alpha < _LARGEST_SCORE, "a number above 0, such as 6")

    def judge(self, rows: Rows, cache: Cache) -> NumericJudgement:
        points = points_for_editing(rows)
        count = len(points)
        candidates, cached = cached_predictions(
            cache, rows.inputs_of("reg_enn"), lambda: nearest_others(points, min(_CANDIDATES, count - 1))
        )
        drop = np.zeros(count, dtype=bool)
        lower, upper, noise, score = np.zeros((4, count))
        for row in range(count):
            neighbours = candidates[row][~drop[candidates[row]]][:NEIGHBOURS]
            if len(neighbours) < NEIGHBOURS:
                others = np.flatnonzero(~drop & (np.arange(count) != row))
                neighbours = ranked(points, np.array([row]), others[None])[0, :NEIGHBOURS]
            around = rows.labels[neighbours]
            lower[row], upper[row] = around.min(), around.max()
            differences = rows.labels[row] - around
            noise[row] = differences.mean()
            if noise[row]:
                deviation = (differences / np.abs(differences).max()).std() * np.abs(differences).max()
                score[row] = abs(noise[row]) / max(deviation, abs(noise[row]) / _LARGEST_SCORE)
            drop[row] = score[row] > self.alpha and len(neighbours) == NEIGHBOURS
        return NumericJudgement(
            suggested=np.clip(rows.labels - noise, lower, upper),
            lower=lower,
            upper=upper,
            noise=noise,
            score=score,
            flagged=drop,
            cached=cached,
        )
