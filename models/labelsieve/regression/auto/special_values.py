"""Label values that are not measurements like the others."""

import re

import numpy as np

from labelsieve.arrays import Floats, Mask

_FEWEST_ORDINARY_VALUES = 5
_ALL_NINES = re.compile(r"99+(\.9)?")


def missing_value_codes(labels: Floats) -> Mask:
    """Rows that hold a code such as -200 or 9999: one repeated value, set well apart at an end of the range.

    A code must be found by its looks, because the features often predict it: a broken sensor breaks them too.
    """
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


def spike_of(labels: Floats) -> float | None:
    """The one value, usually zero, that a large share of the labels have exactly."""
    values, counts = np.unique(labels, return_counts=True)
    if len(values) < 2:
        return None
    second, first = np.sort(counts)[-2:]
    least_share = 0.1 if len(values) >= 15 else 0.6  # among a few grades, one is often the commonest by far
    return float(values[counts.argmax()]) if first >= least_share * len(labels) and first >= 4 * second else None


def resolution_of(labels: Floats) -> float:
    """The step between neighbouring values: 1 for counts and ratings, next to nothing for measurements."""
    gaps = np.diff(np.unique(labels))
    return float(np.quantile(gaps, 0.1, method="lower"))
