"""Keeping copies of a row together, so that they cannot vouch for each other."""

from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.learning.encoding import standardised
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.neighbours.near_pairs import NEIGHBOURS, near_pairs
from labelsieve.randomness import generator

# The search for near copies grows with the square of the rows.
_MOST_ROWS_FOR_NEAR_COPIES = 60_000
# As shares of the usual distance to a neighbour. Saving an image again moves its embedding by about a third of that.
_NEAR_FOR_EMBEDDINGS, _NEAR_FOR_TABLES = 0.45, 0.05
_FEWEST_COLUMNS_FOR_NEAR_COPIES = 4
_LARGEST_SHARE_IN_A_GROUP = 0.1
_CELLS_AT_ONCE = 2**15


def copy_groups(table: FeatureMatrix, *, with_near_copies: bool) -> Indexes | None:
    """A number for each set of copies. None where there are none, or where repeats are the table's design."""
    if table.content and table.content.vectors:
        # Unlike an image that was saved again, a text with one word changed may well have another label.
        vectors, is_image = table.content.vectors[0].astype(np.float64), table.content.ngrams is None
        table = replace(FeatureMatrix.of_numbers(vectors), is_embedding=is_image)
    rows = table.values
    _, firsts, groups = np.unique(_fingerprints(rows), return_index=True, return_inverse=True)
    if len(firsts) < len(rows) and _repeats_by_design(rows, len(firsts)):
        return None
    is_searchable = NEIGHBOURS < len(firsts) <= _MOST_ROWS_FOR_NEAR_COPIES
    if with_near_copies and is_searchable and rows.shape[1] >= _FEWEST_COLUMNS_FOR_NEAR_COPIES:
        distinct = standardised(replace(table, values=table.values[firsts]))
        pairs = near_pairs(distinct, _NEAR_FOR_EMBEDDINGS if table.is_embedding else _NEAR_FOR_TABLES)
        near = components(*pairs, len(distinct))[groups]
        # The frames of one long video chain up into a group that no fold could do without.
        chained = np.bincount(near)[near] > max(NEIGHBOURS, _LARGEST_SHARE_IN_A_GROUP * len(rows))
        groups = np.unique(np.where(chained, -1 - groups, near), return_inverse=True)[1]
    return None if groups.max() + 1 == len(rows) else groups


def merged_groups(groups: Indexes | None, copies: Indexes | None, fewest: int) -> Indexes | None:
    """The caller's groups, joined wherever they hold copies of one row, unless that leaves too few, or one huge."""
    if groups is None or copies is None:
        joined = copies if groups is None else groups
    else:
        joined = components(groups, copies + groups.max() + 1, groups.max() + copies.max() + 2)[groups]
        joined = groups if np.bincount(joined).max() > max(len(joined) / 2, np.bincount(groups).max()) else joined
    return joined if joined is None or len(np.unique(joined)) >= fewest else groups


def _fingerprints(rows: Floats) -> Array:
    """64 bits for each row, the same for equal rows. Sorting the rows themselves would take several copies of them."""
    keys, prints = generator(0, "fingerprints").integers(2**64, size=rows.shape[1], dtype=np.uint64) | 1, []
    for start in range(0, len(rows), step := 1 + _CELLS_AT_ONCE // max(1, rows.shape[1])):
        block = rows[start : start + step]
        bits = np.where(np.isnan(block), np.inf, block + 0.0).view(np.uint64) + keys
        for _ in range(2):  # a whole number's low bits are all zero, so the high ones are folded into them
            bits ^= bits >> 32
            bits *= keys
        prints.append((bits ^ bits >> 32).sum(axis=1))
    return np.concatenate(prints)


def _repeats_by_design(rows: Floats, distinct: int) -> bool:
    """A few columns of categories repeat every combination, and that is how they are learnt."""
    if distinct >= len(rows) / 2:
        return False
    return bool(distinct < 20 or np.prod([float(len(np.unique(column))) for column in rows.T[:16]]) < 5 * len(rows))


def components(starts: Indexes, ends: Indexes, size: int) -> Indexes:
    links = coo_array((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1], dtype=np.intp)
