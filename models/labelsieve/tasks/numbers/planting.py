"""The self-test's errors in numeric labels: each is too high or too low by one of several sizes."""

import numpy as np

from labelsieve.arrays import Floats, Indexes
from labelsieve.data.cells import LARGEST_NUMBER
from labelsieve.decide.self_test import Planting
from labelsieve.tasks.numbers.method import NumericJudgement

# In typical distances from a label to its suggestion.
_SIZES = np.array([3, 5, 7, 10, 14, 20, 35, 70])


def numeric_planting(labels: Floats, judgement: NumericJudgement) -> Planting:
    candidates = ~judgement.flagged
    sizes = _sizes(labels[candidates], judgement.noise[candidates])

    def plant(rows: Indexes, wanted_sizes: Indexes, rng: np.random.Generator) -> tuple[Floats, Indexes]:
        changed = labels.copy()
        changed[rows] += rng.choice([-1, 1], len(rows)) * sizes[wanted_sizes]
        return np.clip(changed, -LARGEST_NUMBER, LARGEST_NUMBER), wanted_sizes

    return Planting(candidates=candidates, sizes=sizes, plant=plant)


def _sizes(labels: Floats, noise: Floats) -> Floats:
    """Round numbers, and whole ones for whole labels, so that an error does not show in its digits."""
    distances = np.abs(noise[noise != 0])
    exact_fit = np.ptp(labels) / 1000 if len(labels) else 0
    typical = max(np.median(distances) * np.mean(noise != 0) if len(distances) else 0, exact_fit) or 1.0
    sizes = np.array([float(f"{size:.2g}") for size in _SIZES * typical])
    return np.unique(np.ceil(sizes) if (labels == labels.round()).all() else sizes)
