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
            cells, firsts = others.reshape(-1), np.arange(0, others.size, classes)
            own[block], cells[firsts + given[block]] = cells[firsts + given[block]], -1
            rival[block] = others.argmax(axis=1)
            best_other[block] = np.maximum(cells[firsts + rival[block]], 0)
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

    @cached_property
    def misses(self) -> Indexes:
        """How many of each class's labels differ from their predictions."""
        return np.bincount(self.given.compress(self.differs), minlength=self.class_count)

    def error_rate(self, is_right: Floats) -> float:
        """How often the model misses a right label, given each label's chance of being right.

        Classes count alike, or a rare outcome that is always missed would not show. Tiny ones count for less.
        """
        right, missed = (np.bincount(self.given, is_right * rows, self.class_count) for rows in (1, self.differs))
        return float(np.average(missed / (right + 1e-9), weights=np.minimum(self.sizes, _ROWS_FOR_A_RATE)))

    def confusion(self, among: Mask | slice = slice(None)) -> Indexes:
        """Counts of those rows: given class down, predicted class across."""
        return self._count(self.given[among], self.predicted[among], self.class_count)

    def histogram(self) -> Indexes:
        """For each given class, the likelihoods of the rows whose prediction differs from their label."""
        rows = np.flatnonzero(self.differs)
        bins = np.minimum((self.best_other[rows] * HISTOGRAM_BINS).astype(np.intp), HISTOGRAM_BINS - 1)
        return self._count(self.given[rows], bins, HISTOGRAM_BINS)

    def _count(self, given: Indexes, columns: Indexes, width: int) -> Indexes:
        return np.bincount(given * width + columns, minlength=self.class_count * width).reshape(self.class_count, width)
