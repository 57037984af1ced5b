"""Rows that lack a feature which matters. Their forecasts rest on a guess, so a far label may well be right."""

import numpy as np
from scipy.special import expit

from labelsieve.arrays import Floats
from labelsieve.learning.matrix import FeatureMatrix

_BINS = 8
_FEWEST_ROWS_A_BIN = 8
# A label this many widened scales from its forecast is as likely wrong as right.
_EVEN_ODDS_AT = 3.5


def variance_lost(table: FeatureMatrix | None, centre: Floats) -> Floats:
    """For each row, how much of the forecasts' variance the columns that it lacks would explain."""
    shares = np.zeros(len(centre))
    if table is not None and not table.is_embedding:
        gaps = np.isnan(table.values)
        for at in np.flatnonzero(gaps.any(axis=0) & ~gaps.all(axis=0)):
            is_gap = gaps[:, at]
            shares[is_gap] += _correlation_ratio(table.values[~is_gap, at], table.is_category[at], centre[~is_gap])
    return np.asarray(np.minimum(shares, 1) * centre.var())


def highest_probability(residuals: Floats, scale: Floats) -> Floats:
    """For a row whose forecast is a guess."""
    return np.asarray(expit(((residuals / scale) ** 2 - _EVEN_ODDS_AT**2) / 2))


def _correlation_ratio(column: Floats, is_category: bool, values: Floats) -> float:
    """The share of the values' variance that lies between the column's bins, less what chance would put there."""
    count = int(np.clip(len(column) // _FEWEST_ROWS_A_BIN, 2, _BINS))
    bins = column if is_category else np.searchsorted(np.quantile(column, np.arange(1, count) / count), column)
    _, bins, sizes = np.unique(bins, return_inverse=True, return_counts=True)
    if len(sizes) == len(values) or not values.var():
        return 0
    within = ((values - (np.bincount(bins, values) / sizes)[bins]) ** 2).sum() / (len(values) - len(sizes))
    return float(max(0, 1 - within / values.var(ddof=1)))
