"""In a large set, rows whose probabilities are next to the same are judged once, through one of them."""

from dataclasses import dataclass

import numpy as np

from labelsieve.arrays import Indexes
from labelsieve.tasks.classes.verdicts import Verdicts

_ROWS_TO_JUDGE = 30_000
# So a run spans at most a hundredth of its kind, and the rows of a rare kind are judged one by one.
_FEWEST_RUNS_OF_A_KIND = 100
# Wider than the range of a row's place within its kind.
_ROOM_FOR_A_KIND = 32


@dataclass(frozen=True)
class LookAlikes:
    """Each run of like rows has a representative row and a size. `run` gives each row's."""

    representatives: Indexes
    sizes: Indexes
    run: Indexes

    @classmethod
    def none(cls, rows: int) -> "LookAlikes":
        return cls(np.arange(rows), np.ones(rows, np.intp), np.arange(rows))

    @classmethod
    def of(cls, verdicts: Verdicts) -> "LookAlikes":
        """A kind is a label, a rival, and which of them is likelier. Its runs follow the label's probability."""
        rows = len(verdicts.given)
        if rows <= _ROWS_TO_JUDGE:
            return cls.none(rows)
        kinds = 2 * (verdicts.rival * verdicts.class_count + verdicts.given) + verdicts.differs
        keys = _ROOM_FOR_A_KIND * kinds + 1 - np.log(verdicts.own + 1e-12) + verdicts.best_other / 1000
        keys = keys[order := np.argsort(keys)]

        firsts = np.flatnonzero(np.diff(keys.astype(np.intp) // _ROOM_FOR_A_KIND, prepend=-1))
        counts = np.diff(firsts, append=rows)
        strides = np.minimum(-(-rows // _ROWS_TO_JUDGE), -(-counts // _FEWEST_RUNS_OF_A_KIND))
        is_start = (np.arange(rows) - firsts.repeat(counts)) % strides.repeat(counts) == 0
        # Equal rows share a run, and one that many rows equal has a run to itself.
        low, high = (np.searchsorted(keys, keys[is_start], side) for side in ("left", "right"))
        starts = np.union1d(low, high[(high - low > 1) & (high < rows)])
        sizes, run = np.diff(starts, append=rows), np.empty(rows, np.intp)
        run[order] = np.arange(len(starts)).repeat(sizes)
        return cls(order[starts + sizes // 2], sizes, run)
