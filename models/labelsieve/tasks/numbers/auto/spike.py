"""Labels of which many are exactly one value. Whether a row is on that spike is a question of two classes."""

from dataclasses import dataclass

import numpy as np
from sklearn.isotonic import IsotonicRegression

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.learning.boosting import boost
from labelsieve.tasks.classes.calibration import Calibration
from labelsieve.tasks.classes.judgement import judge
from labelsieve.tasks.classes.signals import Source

_CHANCE_WHEN_FLAGGED = 0.8


@dataclass(frozen=True)
class Spike:
    """`chance` is that of a row being on the spike; `misplaced` that of its label being on the wrong side of it."""

    value: float
    chance: Floats
    misplaced: Floats
    is_predictable: bool

    @classmethod
    def fit(cls, value: float, on_spike: Mask, points: Floats, usable: Mask, folds: Indexes) -> "Spike":
        scores = boost(points, on_spike.astype(float), usable.astype(float), folds, 40, learning_rate=0.15).predictions
        chance = IsotonicRegression(y_min=0.001, y_max=0.999).fit_transform(scores, on_spike.astype(float))
        # The share of the uncertainty about the side that the features remove.
        explained = 1 - np.mean((chance - on_spike) ** 2) / on_spike.var()
        flagged = _on_the_wrong_side(on_spike, scores, points.shape[1]) if explained > 0.7 else np.zeros_like(on_spike)
        return cls(value, chance, np.where(flagged, _CHANCE_WHEN_FLAGGED, 0.0), bool(explained > 0.1))


def _on_the_wrong_side(on_spike: Mask, scores: Floats, columns: int) -> Mask:
    by_side, sides = np.column_stack([1 - scores, scores])[None], on_spike.astype(np.intp)
    probabilities = Calibration.fit(by_side, sides).probabilities(by_side)
    return judge(probabilities, sides, [False, True], Source("table", columns)).flagged
