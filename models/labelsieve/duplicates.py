"""Keeping copies of a row together, so that they cannot vouch for each other."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from labelsieve.arrays import Floats, Indexes


def copy_groups(values: Floats) -> Indexes | None:
    """A number for each distinct row, or None where repeats are absent or are the design (a table of categories)."""
    rows = np.ascontiguousarray(np.nan_to_num(values + 0.0, nan=np.inf))
    _, groups = np.unique(rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel(), return_inverse=True)
    distinct = groups.max() + 1
    combinations = np.prod([float(len(np.unique(column))) for column in rows.T[:8]])
    is_design = distinct < 20 or (distinct < len(rows) / 2 and combinations < 5 * len(rows))
    return None if distinct == len(rows) or is_design else groups


def joined(first: Indexes | None, second: Indexes | None) -> Indexes | None:
    """Groups in which rows are together if either grouping has them together."""
    if first is None or second is None:
        return second if first is None else first
    offset = first.max() + 1
    size = offset + second.max() + 1
    links = coo_array((np.ones(len(first), dtype=bool), (first, second + offset)), shape=(size, size))
    groups: Indexes = connected_components(links, directed=False)[1][first].astype(np.intp)
    return groups
