"""What the self-tests of all kinds of label share: how many errors to plant, and what the catch comes to."""

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.results import PlantedErrors, SelfTest

# More errors are easier to recognise than few, so only a few go into one copy.
_SHARE_PLANTED = 0.04
_ERRORS_A_SIZE = 10
_MOST_COPIES = 5
_RELIABLY = 0.8


def planting_plan(rows: int, candidates: int, sizes: int) -> tuple[int, int]:
    """The number of copies, and of errors in each."""
    count = min(candidates, max(1, round(_SHARE_PLANTED * rows), min(sizes, rows // 12)))
    return int(np.clip(np.ceil(_ERRORS_A_SIZE * sizes / max(1, count)), 1, _MOST_COPIES)), count


def tally(sizes: Floats, size_of_error: Indexes, is_caught: Mask) -> SelfTest:
    """`sizes` rise, and `size_of_error` has each planted error's position in them."""
    planted, caught = (np.bincount(found, minlength=len(sizes)) for found in (size_of_error, size_of_error[is_caught]))
    levels = [PlantedErrors(float(sizes[at]), int(planted[at]), int(caught[at])) for at in np.flatnonzero(planted)]
    detectable = None
    for level in reversed(levels):
        if level.caught < _RELIABLY * level.planted:
            break
        detectable = level.size
    return SelfTest(detectable, levels)
