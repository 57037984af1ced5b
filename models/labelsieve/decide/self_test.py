"""How plain an error must be to be caught in this set: plant some in a copy of the labels, and count."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from labelsieve.api.results import PlantedErrors, SelfTest
from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.decide.cuts import Cut
from labelsieve.decide.judgement import Judgement
from labelsieve.progress import steps
from labelsieve.randomness import generator

# More errors are easier to recognise than few, so only a few go into one copy.
_SHARE_PLANTED = 0.04
_ERRORS_A_SIZE = 10
_MOST_COPIES = 5
_RELIABLE_RECALL = 0.8


@dataclass(frozen=True, kw_only=True)
class Planting:
    """How to plant errors in one kind of label.

    `plant` gets the rows, and a position in the rising `sizes` for each. It returns the labels with those rows wrong,
    and the sizes that it gave them. With `is_row_by_row`, planted errors cannot affect each other.
    """

    candidates: Mask
    sizes: Floats
    plant: Callable[[Indexes, Indexes, np.random.Generator], tuple[Array, Indexes]]
    is_row_by_row: bool = False


def run_self_test(
    planting: Planting, judge: Callable[[Array], Judgement], cut: Cut, among: Mask, seed: int
) -> SelfTest:
    planting = replace(planting, candidates=planting.candidates & among)
    candidates, rng = np.flatnonzero(planting.candidates), generator(seed, "self-test")
    # Planted errors would compete for a review budget, and swamp a rate where every row gets one.
    cut = replace(cut, top_k=None, false_discovery_rate=None if planting.is_row_by_row else cut.false_discovery_rate)
    copies, count = (1, len(candidates)) if planting.is_row_by_row else _plan(planting)
    sizes, caught = [], []
    for wanted in steps("Testing itself", list(np.arange(copies * count).reshape(copies, count) % len(planting.sizes))):
        rows = rng.choice(candidates, count, replace=False)
        labels, planted = planting.plant(rows, wanted, rng)
        sizes.append(planted)
        caught.append(cut.flags(judge(labels), among)[rows])
    return _tally(planting.sizes, np.concatenate(sizes), np.concatenate(caught))


def _plan(planting: Planting) -> tuple[int, int]:
    """The number of copies, and of errors in each."""
    rows, sizes = len(planting.candidates), len(planting.sizes)
    count = min(int(planting.candidates.sum()), max(1, round(_SHARE_PLANTED * rows), min(sizes, rows // 12)))
    return int(np.clip(np.ceil(_ERRORS_A_SIZE * sizes / max(1, count)), 1, _MOST_COPIES)), count


def _tally(sizes: Floats, size_of_error: Indexes, is_caught: Mask) -> SelfTest:
    planted, caught = (np.bincount(found, minlength=len(sizes)) for found in (size_of_error, size_of_error[is_caught]))
    levels = [PlantedErrors(float(sizes[at]), int(planted[at]), int(caught[at])) for at in np.flatnonzero(planted)]
    detectable = None
    for level in reversed(levels):
        if level.caught < _RELIABLE_RECALL * level.planted:
            break
        detectable = level.size
    return SelfTest(detectable, levels)
