"""Which rows to flag, for any kind of label."""

from dataclasses import dataclass, fields

import numpy as np

from labelsieve.api.options import Options
from labelsieve.arrays import Floats, Mask, highest
from labelsieve.data.options import check_share, check_whole, only_one
from labelsieve.decide.judgement import Judgement
from labelsieve.errors import InputError

# Below this a label is very probably right. No slack in a rate is spent on it, and no slip is undone in it.
LEAST_PROBABILITY = 0.2
_LOWEST_DOUBT_THRESHOLD = 0.01


@dataclass(frozen=True, kw_only=True)
class Cut:
    """What the caller asked for in place of the method's own cut. At most one field is set."""

    threshold: float | None = None
    false_discovery_rate: float | None = None
    top_k: int | None = None

    def __post_init__(self) -> None:
        if name := only_one(**vars(self)):
            (check_whole if name == "top_k" else check_share)(name, getattr(self, name))

    @classmethod
    def of(cls, options: Options) -> "Cut":
        return cls(**{field.name: getattr(options, field.name, None) for field in fields(cls)})

    @property
    def name(self) -> str:
        return only_one(**vars(self)) or "auto"

    def flags(self, judgement: Judgement, among: Mask) -> Mask:
        candidates = judgement.candidates & among
        if self.threshold is not None:
            return candidates & (judgement.priority >= self.threshold)
        if self.top_k is not None:
            return highest(judgement.priority, self.top_k, among=candidates)
        if self.false_discovery_rate is None:
            return judgement.flagged & among
        if judgement.probability is None:
            raise InputError("false_discovery_rate needs probabilities, which this method lacks; use auto, or top_k.")
        return within_rate(np.where(candidates, judgement.probability, 0), self.false_discovery_rate)


def within_rate(probability: Floats, rate: float) -> Mask:
    """The most rows among which the expected share of right labels stays within `rate`."""
    right = np.sort(1 - probability)
    count = int((np.cumsum(right) <= rate * np.arange(1, len(right) + 1)).sum())
    return highest(probability, count, among=probability > LEAST_PROBABILITY)


def doubt_threshold(probability: Floats) -> float:
    """A look costs less than a missed error, so this is the cut with the best expected F2.

    That lies at a fifth of the best F2, as the cut for F1 lies at half (Lipton, Elkan and Narayanaswamy, 2014).
    People's errors often pass for a model's own, so a label at twice the set's mean is worth a look in any case.
    At most half of a set is: where a model knows next to nothing, the best F2 would take nearly all.
    """
    falling = np.sort(probability)[::-1]
    found, median = np.cumsum(falling), (falling[len(falling) // 2] + falling[(len(falling) - 1) // 2]) / 2
    best = np.max(found / (np.arange(1, len(found) + 1) + 4 * found[-1]))
    return float(max(_LOWEST_DOUBT_THRESHOLD, median, min(best, 2 * probability.mean())))
