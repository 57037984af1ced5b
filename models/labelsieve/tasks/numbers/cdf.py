"""Covering distance filtering, the baseline from which LDNF was derived.

It has LDNF's K models and cut. A label inside its interval is never dropped, and its noise is estimated as the mean
of its distance from the centre and half the interval's width.

>>> from labelsieve import estimate_noise
>>> estimate_noise(labels=[10.0, 31.0], predictions=[[9, 10, 13], [19, 20, 23]], method="cdf").noise
array([-1.5, 10. ])
"""

from dataclasses import dataclass

import numpy as np

from labelsieve.arrays import Floats, Mask
from labelsieve.tasks.numbers.ldnf import Ldnf


@dataclass(frozen=True)
class Cdf(Ldnf):
    def noise_size(self, distance: Floats, inside: Mask, width: Floats) -> tuple[Floats, Mask]:
        return np.where(inside, (distance + width / 2) / 2, distance), inside
