"""Rows in which the label and another column hold each other's values.

This is asked before any model is fitted, because a few such rows would teach a model to expect them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import iqr, rankdata

from labelsieve.arrays import Floats
from labelsieve.tasks.numbers.auto.mixture import PRIOR_ROWS

_BINS = 16
_PSEUDOCOUNT = 0.25
_MOST_COLUMNS, _MOST_EXCHANGES = 100, 3
# Where two columns have like values, an exchange leaves no mark, and would explain any error whatever.
_LEAST_RATIO = 4.0


@dataclass(frozen=True)
class Exchange:
    """`odds` is how much likelier the label is than the cell, as a value of the column. `chance` ignores the models."""

    cells: Floats
    odds: Floats
    chance: Floats


def exchanges_with(labels: Floats, columns: Floats) -> list[Exchange]:
    """For the few columns with which an exchange is likeliest."""
    if not 0 < columns.shape[1] <= _MOST_COLUMNS:
        return []
    # Two shares of one whole mirror each other by nature.
    filled = np.where(np.isnan(columns), labels[:, None], columns).T
    candidates = filled[iqr(filled / 2 + labels / 2, axis=1) >= iqr(labels) / 3]
    found = [_exchange(labels, cells, PRIOR_ROWS / columns.shape[1]) for cells in candidates]
    found = [exchange for exchange in found if exchange.odds.any()]
    return sorted(found, key=lambda exchange: -exchange.chance.sum())[:_MOST_EXCHANGES]


def _exchange(labels: Floats, cells: Floats, prior_rows: float) -> Exchange:
    """Expectation-maximisation on the two columns' histograms, in shared bins, each without the row itself."""
    rows = len(labels)
    bins = min(_BINS, 2 * (1 + rows // 30))
    of_label, of_cell = ((rankdata([labels, cells]) - 1) * bins // (2 * rows)).astype(np.intp).reshape(2, rows)
    kinds, kind, sizes = np.unique(of_label * bins + of_cell, return_inverse=True, return_counts=True)
    of_label, of_cell = np.divmod(kinds, bins)
    chance = np.zeros(len(kinds))
    for _ in range(20):
        trust = 1 - chance
        as_label, as_cell = (np.bincount(of, sizes * trust, bins) + _PSEUDOCOUNT for of in (of_label, of_cell))
        odds = as_cell[of_label] / (as_cell[of_cell] - trust)
        ratio = odds * as_label[of_cell] / (as_label[of_label] - trust)
        ratio[(ratio < _LEAST_RATIO) | (of_label == of_cell)] = 0
        share = (sizes @ chance - chance + prior_rows) / rows
        chance = share * ratio / (1 - share + share * ratio)
    return Exchange(cells, (odds * (ratio > 0))[kind], chance[kind])
