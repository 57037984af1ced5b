"""Which rows to drop, given a method's judgement."""

from labelsieve.arrays import Mask, highest
from labelsieve.cuts import within_rate
from labelsieve.errors import InputError
from labelsieve.regression.method import Judgement


def rows_to_drop(judgement: Judgement, false_discovery_rate: float | None, top_k: int | None) -> Mask:
    if top_k is not None:
        return highest(judgement.score, top_k, among=judgement.score > 0)
    if false_discovery_rate is None:
        return judgement.drop
    if judgement.probability is None:
        raise InputError("false_discovery_rate needs probabilities, which this method lacks; use auto, or top_k.")
    return within_rate(judgement.probability, false_discovery_rate)
