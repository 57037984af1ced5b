"""Cuts on the probability that a label is wrong, for any kind of label."""

import numpy as np

from labelsieve.arrays import Floats, Mask, highest

# Below this a label is very probably right. No slack in a rate is spent on it, and no slip is undone in it.
LEAST_PROBABILITY = 0.2
_LEAST_DOUBT = 0.01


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
    found = np.cumsum(np.sort(probability)[::-1])
    best = np.max(found / (np.arange(1, len(found) + 1) + 4 * found[-1]))
    return float(max(_LEAST_DOUBT, np.median(probability), min(best, 2 * probability.mean())))
