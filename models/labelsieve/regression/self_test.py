"""How large an error must be to be caught in this table: plant some in a copy, and count."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from labelsieve.arrays import Floats, Mask
from labelsieve.inputs.cells import LARGEST_NUMBER
from labelsieve.randomness import generator
from labelsieve.regression.method import Judgement, Rows
from labelsieve.results import SelfTest
from labelsieve.self_test import planting_plan, tally

# In typical distances from a label to its suggestion.
_SIZES = np.array([3, 5, 7, 10, 14, 20, 35, 70])


def run_self_test(rows: Rows, judgement: Judgement, dropped_from: Callable[[Rows], Mask]) -> SelfTest:
    candidates = np.flatnonzero(~judgement.drop)
    sizes = _sizes(rows.labels[candidates], judgement.noise[candidates])
    copies, count = planting_plan(len(rows.labels), len(candidates), len(sizes))
    rng = generator(rows.seed, "self-test")

    size_of_error = np.arange(copies * count).reshape(copies, count) % len(sizes)
    caught = []
    for chosen_sizes in size_of_error:
        chosen, labels = rng.choice(candidates, count, replace=False), rows.labels.copy()
        labels[chosen] += rng.choice([-1, 1], count) * sizes[chosen_sizes]
        copy = replace(rows, labels=np.clip(labels, -LARGEST_NUMBER, LARGEST_NUMBER))
        caught.append(dropped_from(copy)[chosen])
    return tally(sizes, size_of_error.ravel(), np.concatenate(caught))


def _sizes(labels: Floats, noise: Floats) -> Floats:
    """Round numbers, and whole ones for whole labels, so that an error does not show in its digits."""
    distances = np.abs(noise[noise != 0])
    exact_fit = np.ptp(labels) / 1000 if len(labels) else 0
    typical = max(np.median(distances) * np.mean(noise != 0) if len(distances) else 0, exact_fit) or 1.0
    sizes = np.array([float(f"{size:.2g}") for size in _SIZES * typical])
    return np.unique(np.ceil(sizes) if (labels == labels.round()).all() else sizes)
