"""Codes for a missing value, such as -200 or 9999, that stand among the labels."""

import re

import numpy as np

from labelsieve.arrays import Floats, Mask
from labelsieve.learning.encoding import MAX_INDICATORS
from labelsieve.learning.matrix import FeatureMatrix

_FEWEST_ORDINARY_VALUES = 5
_ALL_NINES = re.compile(r"99+(\.9)?")
_CORRELATION_THAT_VOUCHES = 0.65


def missing_value_codes(labels: Floats, table: FeatureMatrix | None) -> Mask:
    """Rows with a value that looks like a code, unless an ordinary column says which rows have it."""
    is_code = _look_like_codes(labels)
    for value in np.unique(labels[is_code]):
        if table is not None and _is_vouched_for(labels == value, value, table):
            is_code &= labels != value
    return is_code


def _is_vouched_for(has_value: Mask, value: float, table: FeatureMatrix) -> bool:
    """A broken sensor breaks other columns too, and for days on end. So neither those columns nor dates count."""
    has_code = (table.values[has_value] == value).any(axis=0) & ~table.is_category
    for position in np.flatnonzero(~has_code):
        column, is_category = table.values[:, position], table.is_category[position]
        # Beside the same code elsewhere, a column of very many names is likelier the days of the fault.
        if table.is_time[position] or (is_category and has_code.any() and np.nanmax(column) > MAX_INDICATORS):
            continue
        orders = [_share_in_category(column, has_value)] if is_category else [column, -column]
        if max(_best_correlation(order, has_value) for order in orders) > _CORRELATION_THAT_VOUCHES:
            return True
    return False


def _share_in_category(categories: Floats, marked: Mask) -> Floats:
    """Among the other rows of each row's category. A gap has none."""
    codes = np.unique(categories, return_inverse=True)[1]
    shares = (np.bincount(codes, marked)[codes] - marked) / np.maximum(np.bincount(codes)[codes] - 1, 1)
    return np.where(np.isnan(categories), np.nan, shares > 1 / 3)


def _best_correlation(values: Floats, marked: Mask) -> float:
    """Matthews' correlation of the marks with being above the best threshold."""
    order = np.argsort(-values)
    values, rows, share = values[order], len(values), marked.mean()
    ends = np.flatnonzero(~np.isnan(values[:-1]) & (values[:-1] != values[1:]))
    above = (ends + 1) / rows
    covariance = np.cumsum(marked[order])[ends] / rows - above * share
    return float(np.max(covariance / np.sqrt(above * (1 - above) * share * (1 - share)), initial=0))


def _look_like_codes(labels: Floats) -> Mask:
    """One repeated value, set well apart at an end of the range."""
    is_code = np.zeros(len(labels), dtype=bool)
    for side in (-1, -1, 1):  # surveys use more than one negative code
        rest = labels[~is_code]
        value = rest.min() if side < 0 else rest.max()
        ordinary = rest[rest != value]
        distinct = np.unique(ordinary)
        if len(rest) - len(ordinary) < 3 or len(distinct) < _FEWEST_ORDINARY_VALUES:
            continue
        ordinary = ordinary[np.abs(ordinary - value) > 0.01 * abs(value)] if side < 0 else ordinary
        if len(np.unique(ordinary)) < _FEWEST_ORDINARY_VALUES:
            continue
        lowest, low, highest = np.quantile(ordinary, [0.005, 0.1, 0.995])
        if side < 0:
            stands_apart = lowest - value > highest - lowest
            breaks_the_sign = lowest >= 0 and lowest - value > max(low - lowest, 3 * np.diff(distinct).min())
            found = value < 0 and value.is_integer() and (stands_apart or breaks_the_sign)
        else:
            # Among a few uneven values, 99 is more likely the top price than a code.
            is_a_scale = len(distinct) >= 20 or bool((np.diff(distinct) == 1).all())
            found = is_a_scale and bool(_ALL_NINES.fullmatch(f"{value:.15g}")) and value - highest > highest - lowest
        if found:
            is_code |= labels == value
    return is_code
