"""The pairs of rows that are much closer to each other than neighbours usually are."""

import numpy as np
from scipy.spatial import KDTree

from labelsieve.arrays import Array, Floats, Indexes, squared_lengths
from labelsieve.learning.neighbours.searches import least
from labelsieve.randomness import generator
from labelsieve.threads import in_parallel, single_threaded_blas

NEIGHBOURS = 6
_ROWS_TO_POLL, _POLLED_AT_ONCE = 500, 50
# In standard deviations of a column. Within so small a radius, a k-d tree looks at few other rows.
_WIDEST_RADIUS_FOR_A_TREE = 0.3
# A random projection onto this many axes doubles a squared distance about once in 50,000 pairs.
_AXES, _MOST_DISTORTION = 48, 2.0
_ROWS_A_TILE = 512


def near_pairs(points: Floats, share: float) -> tuple[Indexes, Indexes]:
    """Of standardised rows, within that share of the usual distance. A row in a crowd is paired with only a few."""
    with single_threaded_blas:
        radius = share * _usual_distance(points)
        is_narrow = share * np.sqrt(points.shape[1]) < _WIDEST_RADIUS_FOR_A_TREE
        return (_by_tree if is_narrow else _by_projection)(points, radius)


def _usual_distance(points: Floats) -> float:
    """From a row to the last of its `NEIGHBOURS`. Rows at even steps could all be of one kind."""
    polled = points[generator(0, "usual distance").permutation(len(points))[:_ROWS_TO_POLL]]
    lengths = squared_lengths(points)

    def squares_from(rows: Floats) -> Floats:
        return np.asarray(least(-2 * rows @ points.T + lengths, NEIGHBOURS + 1)[1][:, -1] + squared_lengths(rows))

    squares = in_parallel(squares_from, np.array_split(polled, -(-len(polled) // _POLLED_AT_ONCE)))
    return float(np.sqrt(max(0, np.median(np.concatenate(squares)))))


def _by_tree(points: Floats, radius: float) -> tuple[Indexes, Indexes]:
    tree = KDTree(points, balanced_tree=False)
    distances, neighbours = tree.query(points, NEIGHBOURS + 1, distance_upper_bound=radius)
    rows, ranks = np.nonzero(np.isfinite(distances))
    return rows, neighbours[rows, ranks]


def _by_projection(points: Floats, radius: float) -> tuple[Indexes, Indexes]:
    """A few random axes propose the pairs (Johnson and Lindenstrauss, 1984), and all columns confirm them."""
    projected, width = points, points.shape[1]
    if width > _AXES:
        axes = np.linalg.qr(generator(0, "near pairs").normal(size=(width, _AXES)))[0]
        projected = points @ (axes * np.sqrt(width / _AXES))
    lengths, ones, bound = squared_lengths(projected), np.ones(len(points)), _MOST_DISTORTION * radius**2
    # Within tight clusters, single precision would lose the distances in rounding.
    precision = np.float32 if _AXES * np.finfo(np.float32).eps * lengths.max() < bound / 10 else np.float64
    # A row of the one times a row of the other is a squared distance.
    left: Array = np.column_stack([projected, lengths, ones]).astype(precision)
    right: Array = np.column_stack([-2 * projected, ones, lengths]).astype(precision)
    tiles = np.array_split(np.arange(len(points)), -(-len(points) // _ROWS_A_TILE))

    def pairs_in(rows: Indexes, others: Indexes) -> Array:
        squares = left[rows[0] : rows[-1] + 1] @ right[others[0] : others[-1] + 1].T
        if rows is others:
            np.fill_diagonal(squares, np.inf)
        if not len(candidates := np.flatnonzero(squares.min(axis=1) < bound)):
            return np.empty((2, 0), np.intp)
        columns, nearest = least(squares[candidates], NEIGHBOURS)
        at, ranks = np.nonzero(nearest < bound)
        pairs = np.array([rows[candidates[at]], others[columns[at, ranks]]])
        return pairs[:, squared_lengths(points[pairs[0]] - points[pairs[1]]) < radius**2]

    found = in_parallel(lambda at: np.hstack([pairs_in(tiles[at], one) for one in tiles[at:]]), range(len(tiles)))
    starts, ends = np.hstack(found)
    return starts, ends
