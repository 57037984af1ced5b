"""Optimal sample selection, the cut of LDNF and CDF (Jiang, Qin and Wang 2023, equations 6 to 10).

Keeping the m rows of least estimated noise bounds the generalisation error by a multiple of

    (C + T(m)) * epsilon(m)

    T(m)       = mean squared noise of those m rows / mean squared noise of all rows
    epsilon(m) = 1 / (1 - sqrt((h * (ln(m / h) + 1) - ln(eta)) / m))

and the m that minimises this is the m that maximises the paper's equation 9.
"""

from dataclasses import dataclass

import numpy as np

from labelsieve.api.results import Notice
from labelsieve.arrays import Floats, Mask
from labelsieve.tasks.numbers.method import check_parameter

DEFAULT_CAPACITY_SHARE = 0.1
BLIND_CUT = Notice(
    "blind_cut",
    "This method's cut hardly follows the amount of noise: with its default constants it drops rows of a clean "
    "table too, about a fifth of them for ldnf.",
)


@dataclass(frozen=True)
class SampleSelection:
    """The paper gives no constants. The defaults are those of the R package rgnoisefilt.

    h: the model's capacity; by default a tenth of the rows.
    eta: the chance that the bound fails.
    c: the model's own error relative to the noise; by default the largest mean squared error of the K models
       over the mean squared noise.
    """

    h: float | None = None
    eta: float = 0.05
    c: float | None = None

    def __post_init__(self) -> None:
        check_parameter("h", self.h is None or self.h >= 1e-6, "a number above 0")
        check_parameter("eta", 0 < self.eta < 1, "a number between 0 and 1")
        check_parameter("c", self.c is None or self.c > 0, "a number above 0")

    def rows_to_drop(self, noise: Floats, residuals: Floats) -> Mask:
        """`noise` is each row's estimated absolute noise; `residuals` are its label less each of its K predictions."""
        drop = np.zeros(len(noise), dtype=bool)
        if not noise.any():
            return drop
        unit = max(noise.max(), np.abs(residuals).max())  # the ratios have no unit, and the squares must not overflow
        order = np.argsort(noise, kind="stable")
        squares = (noise[order] / unit) ** 2
        mean_square = max(squares.mean(), np.finfo(float).tiny)
        c = self.c or ((residuals / unit) ** 2).mean(axis=0).max() / mean_square
        h = self.h or DEFAULT_CAPACITY_SHARE * len(noise)

        kept = np.arange(1, len(noise) + 1)
        under_root = (h * (np.log(np.maximum(kept / h, 1)) + 1) - np.log(self.eta)) / kept
        bounded = (kept > h) & (under_root < 1)  # elsewhere the bound says nothing
        if bounded.any():
            relative_noise = (np.cumsum(squares) / kept / mean_square)[bounded]
            bound = np.log(c + relative_noise) - np.log1p(-np.sqrt(under_root[bounded]))
            drop[order[kept[bounded][bound.argmin()] :]] = True
        return drop
