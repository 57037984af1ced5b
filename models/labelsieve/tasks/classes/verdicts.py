"""What class probabilities say of each label (Hayashi and Taguchi), and the summaries of that."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask

HISTOGRAM_BINS = 20
_CELLS_AT_ONCE = 2**16
_ROWS_FOR_A_RATE = 20
_SMALLEST_PROBABILITY = 1e-12


@dataclass(frozen=True)
class Verdicts:
    """A row's `rival` is the likeliest class other than its label; `own` and `best_other` are their probabilities."""

    class_count: int
    given: Indexes
    rival: Indexes
    own: Floats
    best_other: Floats
    # How many classes are likelier than the label.
    rank: Indexes
    # Of each class's column.
    means: Floats
    mean_squares: Floats

    @classmethod
    def of(cls, probabilities: Floats, given: Indexes) -> "Verdicts":
        """In blocks that fit the processor's cache, so that the matrix is read once and never copied whole."""
        rows, classes = probabilities.shape
        rival, rank = np.empty(rows, np.intp), np.zeros(rows, np.intp)
        own, best_other, totals, squares = np.empty(rows), np.empty(rows), np.zeros(classes), np.zeros(classes)
        for start in range(0, rows, step := 1 + _CELLS_AT_ONCE // classes):
            block = slice(start, start + step)
            others = probabilities[block].copy()
            totals += np.einsum("ij->j", others)
            squares += np.einsum("ij,ij->j", others, others)
            at = np.arange(len(others))
            own[block], others[at, given[block]] = others[at, given[block]], -1
            rival[block] = others.argmax(axis=1)
            best_other[block] = np.maximum(others[at, rival[block]], 0)
            differs = np.flatnonzero(best_other[block] > own[block])
            rank[start + differs] = (others[differs] > own[start + differs, None]).sum(axis=1)
        return cls(classes, given, rival, own, best_other, rank, totals / max(1, rows), squares / max(1, rows))

    def take(self, rows: Indexes) -> "Verdicts":
        names = ("given", "rival", "own", "best_other", "rank")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    @cached_property
    def differs(self) -> Mask:
        return self.best_other > self.own  # a tie goes to the label

    @cached_property
    def predicted(self) -> Indexes:
        return np.where(self.differs, self.rival, self.given)

    @cached_property
    def likelihood(self) -> Floats:
        return np.maximum(self.own, self.best_other)

    @cached_property
    def log_odds(self) -> Floats:
        """Of the rival against the label."""
        return np.log(self.best_other + _SMALLEST_PROBABILITY) - np.log(self.own + _SMALLEST_PROBABILITY)

    @cached_property
    def sizes(self) -> Indexes:
        return np.bincount(self.given, minlength=self.class_count)

    def error_rate(self, is_right: Floats) -> float:
        """How often the model misses a right label, given each label's chance of being right.

        Classes count alike, or a rare outcome that is always missed would not show. Tiny ones count for less.
        """
        right, missed = (np.bincount(self.given, is_right * rows, self.class_count) for rows in (1, self.differs))
        return float(np.average(missed / (right + 1e-9), weights=np.minimum(self.sizes, _ROWS_FOR_A_RATE)))

    def confusion(self, among: Mask) -> Indexes:
        """Counts of the marked rows: given class down, predicted class across."""
        return self._count_by_given(self.predicted, self.class_count, among)

    def histogram(self) -> Indexes:
        """For each given class, the likelihoods of the rows whose prediction differs from their label."""
        bins = np.minimum((self.likelihood * HISTOGRAM_BINS).astype(np.intp), HISTOGRAM_BINS - 1)
        return self._count_by_given(bins, HISTOGRAM_BINS, self.differs)

    def _count_by_given(self, columns: Indexes, width: int, among: Mask) -> Indexes:
        cells = self.given[among] * width + columns[among]
        return np.bincount(cells, minlength=self.class_count * width).reshape(self.class_count, width)
