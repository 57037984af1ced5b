"""Narrow ranges of one column in which most labels miss their forecasts the same way, as in a holiday's week.

The models smooth over such a band, and once its rows are suspects they never learn it. But errors do not gather by
chance, so a scan statistic finds the band, and its labels are not flagged.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import bdtrc

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.learning.folds import FEWEST_FOLDS
from labelsieve.learning.matrix import FeatureMatrix

_FAR_IN_MEDIANS = 3
_LEAST_SHARE_FAR = 2 / 3
# The chance that independent errors form a band anywhere in a table.
_SIGNIFICANCE = 0.05


class Bands:
    """Only the rows that are `counted` are evidence of one. A gap is one more value of its column."""

    def __init__(self, table: FeatureMatrix | None, counted: Mask, folds: Indexes) -> None:
        self._counted, self._folds = counted, folds
        columns = table.values.T[~table.is_component] if table and not table.is_embedding else np.empty(0)
        # Each value's ranks run from its `first` to before its `last`. The columns lie end to end, with room between.
        self._first, self._last = np.empty((2, len(columns), len(counted)), np.intp)
        for at, column in enumerate(columns):
            values, positions = np.unique(column, return_inverse=True)
            ends = np.r_[0, np.cumsum(np.bincount(positions[counted], minlength=len(values)))] + 3 * at * len(counted)
            self._first[at], self._last[at] = ends[positions], ends[positions + 1]

    def allowed_for(self, centres: Sequence[Floats], labels: Floats) -> Floats:
        """The last of the successive fits' `centres`, except where a band of any fit comes nearer to the label.

        A later fit can learn a band in some folds only, and then no longer shows it.
        """
        nearest = centres[-1].copy()
        for rows, moved in (band for centre in centres for band in self._forecasts(centre, labels)):
            is_nearer = np.abs(moved - labels[rows]) < np.abs(nearest[rows] - labels[rows])
            nearest[rows[is_nearer]] = moved[is_nearer]
        return nearest

    def _forecasts(self, centre: Floats, labels: Floats) -> Iterator[tuple[Indexes, Floats]]:
        """Each band's rows, and their centres with the band's usual miss added."""
        if not (len(self._first) and self._counted.any()):
            return
        residuals = labels - centre
        reach = _FAR_IN_MEDIANS * np.median(np.abs(residuals[self._counted]))
        for side in (1, -1):
            is_far = self._counted & (side * residuals > reach)
            for rows in self._bands(is_far):
                # Rows of one fold may be one group, or copies, and their errors are then not independent.
                if len(np.unique(self._folds[far := rows[is_far[rows]]])) >= FEWEST_FOLDS:
                    yield rows, centre[rows] + np.median(residuals[far])

    def _bands(self, is_far: Mask) -> list[Indexes]:
        """The rows of each. A window holds at least as many far rows as chance would not put side by side."""
        first, last = (np.sort(ranks[:, is_far], axis=None) for ranks in (self._first, self._last))
        rate, level = is_far.sum() / self._counted.sum(), _SIGNIFICANCE / max(1, len(first))
        if not 0 < rate < _LEAST_SHARE_FAR:
            return []
        steps = int(np.ceil(np.log(level) / np.log(rate)))
        starts, ends = first[:-steps], last[steps:]
        far, total = np.searchsorted(first, ends) - np.searchsorted(first, starts), ends - starts
        dense = np.flatnonzero(far >= _LEAST_SHARE_FAR * total)
        found = dense[bdtrc(far[dense] - 2, total[dense] - 1, rate) < level]  # the first is far by its choice
        return [self._rows_within(*span) for span in _merged(starts[found], ends[found])]

    def _rows_within(self, start: int, end: int) -> Indexes:
        column = start // (3 * len(self._counted))
        return np.flatnonzero((self._first[column] >= start) & (self._last[column] <= end))


def _merged(starts: Array, ends: Array) -> list[tuple[int, int]]:
    """Of spans in order, those that overlap as one."""
    is_apart = starts[1:] >= ends[:-1]
    return list(zip([*starts[:1], *starts[1:][is_apart]], [*ends[:-1][is_apart], *ends[-1:]], strict=True))
