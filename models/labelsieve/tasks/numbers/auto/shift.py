"""Blocks of labels that have slid up or down by a row or two."""

import numpy as np
from scipy.special import expit, softmax

from labelsieve.arrays import Floats
from labelsieve.tasks.numbers.auto.mixture import SCATTER, STRAY, Mixture

DISTANCES = (-2, -1, 1, 2)
_MOST_BLOCKS = 8
# No single row counts for much more than this many to one.
_MOST_ODDS_A_ROW = 200


def log_odds_of_shift(labels: Floats, mixture: Mixture, distance: int) -> Floats:
    """For each row, that it holds the label of the row `distance` further on, as its neighbours do."""
    bell = mixture.bell
    own, other = bell.at(labels), np.roll(bell.at(np.roll(labels, distance)), -distance)
    floor = 1 / (_MOST_ODDS_A_ROW * 2.5 * np.median(bell.scale))
    gains, log_odds = np.log((other + floor) / (own + floor)), np.full(len(labels), -np.inf)
    # Where rows are in the order of time, the next row's forecast may be as good as a row's own.
    gains -= max(0, gains.mean() + gains.var() / 4)
    # A block of other errors fits no row, which is no sign of a shift.
    over_any_error = np.log((other + floor) / (mixture.densities[[SCATTER, STRAY]].max(axis=0) + floor))
    cost = np.log(len(DISTANCES) * len(labels) * 100)
    for _ in range(_MOST_BLOCKS):
        totals = np.r_[0, np.cumsum(gains)]
        end = int((totals - np.minimum.accumulate(totals)).argmax())
        start = int(totals[: end + 1].argmin())
        evidence = totals[end] - totals[start] - cost
        if evidence < -3 or end == start:
            break
        evidence = min(evidence, over_any_error[start:end].sum())
        # Given that the block holds its middle row, its two ends are independent.
        middle = (start + end - 1) // 2
        starts, ends = softmax(-totals[: middle + 1]), softmax(totals[middle + 1 :])
        inside = np.r_[np.cumsum(starts), 1 - np.cumsum(ends)[:-1]]
        inside = np.clip(inside * expit(evidence), 1e-30, 1 - 1e-6)
        log_odds = np.maximum(log_odds, np.log(inside / (1 - inside)))
        gains[start:end] = -cost
    return log_odds
