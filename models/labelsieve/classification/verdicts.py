"""What class probabilities say of each label (Hayashi and Taguchi), and the summaries of that."""

from dataclasses import dataclass

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask

HISTOGRAM_BINS = 20
_SMALLEST_PROBABILITY = 1e-12


@dataclass(frozen=True)
class Verdicts:
    """`log_odds` sets the likeliest other class against the label: it is positive where the two differ."""

    class_count: int
    given: Indexes
    predicted: Indexes
    likelihood: Floats
    log_odds: Floats

    @classmethod
    def of(cls, probabilities: Floats, given: Indexes) -> "Verdicts":
        rows = np.arange(len(given))
        own = probabilities[rows, given]
        others = probabilities.copy()
        others[rows, given] = -1
        rival = others.argmax(axis=1)
        best_other = np.maximum(others[rows, rival], 0)
        return cls(
            class_count=probabilities.shape[1],
            given=given,
            predicted=np.where(best_other > own, rival, given),  # a tie goes to the label
            likelihood=np.maximum(own, best_other),
            log_odds=np.log(best_other + _SMALLEST_PROBABILITY) - np.log(own + _SMALLEST_PROBABILITY),
        )

    @property
    def differs(self) -> Mask:
        return np.not_equal(self.predicted, self.given)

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
