"""Limit distance noise filtering (Jiang, Qin and Wang, Computer Science 50(6), 2023).

K models give each row an interval from their lowest to their highest prediction. The distance from the label to
the interval's centre estimates the noise, and optimal sample selection decides how many rows to keep.

>>> from labelsieve import estimate_noise
>>> estimate_noise(labels=[10.0, 31.0], predictions=[[9, 10, 13], [19, 20, 23]], method="ldnf").noise
array([-1., 10.])
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from labelsieve.arrays import Floats, Mask
from labelsieve.store import Cache
from labelsieve.tasks.numbers.method import NumericJudgement, Rows
from labelsieve.tasks.numbers.selection import BLIND_CUT, SampleSelection
from labelsieve.tasks.numbers.subset_models import subset_predictions


@dataclass(frozen=True)
class Ldnf(SampleSelection):
    estimates_noise: ClassVar[bool] = True

    def judge(self, rows: Rows, cache: Cache) -> NumericJudgement:
        predictions, cached = subset_predictions(rows, cache)
        lower, upper = predictions.min(axis=1), predictions.max(axis=1)
        centre = (lower + upper) / 2
        offset = rows.labels - centre
        size, protected = self.noise_size(
            np.abs(offset), (lower <= rows.labels) & (rows.labels <= upper), upper - lower
        )
        drop = self.rows_to_drop(size, rows.labels[:, None] - predictions) & ~protected
        return NumericJudgement(
            suggested=centre,
            lower=lower,
            upper=upper,
            noise=np.copysign(size, offset),
            score=size,
            flagged=drop,
            warnings=[BLIND_CUT] if drop.any() else [],
            cached=cached,
        )

    def noise_size(self, distance: Floats, inside: Mask, width: Floats) -> tuple[Floats, Mask]:
        """The estimated absolute noise, and the rows that the cut must keep."""
        return distance, np.zeros_like(inside)
