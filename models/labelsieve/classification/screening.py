"""Features that would mislead the classifier: an absurd cell, and a running number in a file sorted by label."""

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.inputs.table import Table

_TAIL_SHARE = 0.005


def winsorised(table: Table) -> Table:
    """No number is further from the bulk of its column than that bulk is wide, so none can flatten the rest."""
    values = table.values.copy()
    for position in np.flatnonzero(~table.is_category):
        column = values[:, position]
        present = np.sort(column[~np.isnan(column)])
        tail = 1 + int(_TAIL_SHARE * len(present))
        if len(present) > 2 * tail and (width := present[-1 - tail] - present[tail]):
            np.clip(column, present[tail] - width, present[-1 - tail] + width, out=column)
    return Table(values, table.is_category)


def running_numbers(table: Table, given: Indexes) -> Mask:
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
