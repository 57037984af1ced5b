"""Labels of which many are exactly one value. Whether a row is on that spike is a question of its own."""

from dataclasses import dataclass

import numpy as np
from sklearn.isotonic import IsotonicRegression

from labelsieve.arrays import Floats, Mask

_FLOOR_ROWS = 3


@dataclass(frozen=True)
class Spike:
    """`chance` is that of a row being on the spike; `misplaced` that of its label being on the wrong side of it."""

    value: float
    chance: Floats
    misplaced: Floats
    is_predictable: bool

    @classmethod
    def fit(cls, value: float, on_spike: Mask, scores: Floats) -> "Spike":
        chance = IsotonicRegression(y_min=0, y_max=1).fit_transform(scores, on_spike.astype(float))
        surprise = np.where(on_spike, 1 - chance, chance)
        is_predictable = bool(np.corrcoef(scores + 1e-12 * np.arange(len(scores)), on_spike)[0, 1] > 0.3)
        misplaced = np.zeros(len(scores))
        for side, sure_of_other in ((on_spike, scores < 0.1), (~on_spike, scores > 0.9)):
            # Where the features nearly settle the side, the labels on the other side are errors at that rate.
            if sure_of_other.sum() >= 10 * _FLOOR_ROWS and surprise.mean() < 0.15:
                rate = max(0.0, (side & sure_of_other).sum() - _FLOOR_ROWS) / sure_of_other.sum()
                misplaced[side] = 0.9 * np.minimum(1, rate / np.maximum(1 - surprise[side], 1e-9))
        return cls(value, chance, misplaced, is_predictable)
