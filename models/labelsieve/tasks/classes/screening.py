"""A running number in a file that is sorted by label, which would mislead the classifier."""

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.learning.matrix import FeatureMatrix


def running_numbers(table: FeatureMatrix, given: Indexes) -> Mask:
    """The columns that count the rows in the order of their labels. Such a column vouches for every label."""
    counts = np.array([_counts_in_order(column, given) for column in table.values.T])
    return np.asarray(counts & ~table.is_category)


def _counts_in_order(column: Floats, given: Indexes) -> bool:
    steps = np.diff(np.sort(column))
    if not (steps.min() > 0 and np.isclose(steps.min(), np.median(steps), atol=0)):
        return False
    in_order = given[np.argsort(column)]
    changes = np.r_[True, in_order[1:] != in_order[:-1], True]
    # A label between two others was changed after the numbering, and then the column is evidence.
    is_isolated = changes[:-1] & changes[1:] & (np.bincount(given)[in_order] > 1)
    return not is_isolated.any()
