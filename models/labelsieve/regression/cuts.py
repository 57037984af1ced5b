"""Which rows to drop, given a method's judgement."""

import numpy as np

from labelsieve.arrays import Floats, Mask, highest
from labelsieve.errors import InputError
from labelsieve.regression.method import Judgement

# Slack in the rate is never spent on a label that is very probably right.
_LEAST_PROBABILITY = 0.2


def rows_to_drop(judgement: Judgement, false_discovery_rate: float | None, top_k: int | None) -> Mask:
    if top_k is not None:
        return highest(judgement.score, top_k, among=judgement.score > 0)
    if false_discovery_rate is None:
        return judgement.drop
    if judgement.probability is None:
        raise InputError("false_discovery_rate needs probabilities, which this method lacks; use auto, or top_k.")
    return _within_rate(judgement.probability, false_discovery_rate)


def _within_rate(probability: Floats, rate: float) -> Mask:
    """The most rows among which the expected share of right labels stays within `rate`."""
    right = np.sort(1 - probability)
    count = int((np.cumsum(right) <= rate * np.arange(1, len(right) + 1)).sum())
    return highest(probability, count, among=probability > _LEAST_PROBABILITY)
