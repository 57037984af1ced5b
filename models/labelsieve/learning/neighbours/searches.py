"""Two ways to find the closest points to within rounding. Each says how large its rounding can be."""

from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.spatial import KDTree

from labelsieve.arrays import Array, Floats, Indexes

_FIRST_REACH, _REACH_GROWTH = 448, 3
# A block of distances of this size stays in the processor's cache. With many columns, the product itself matters more.
_QUERIES_A_BLOCK, _WIDE_QUERIES_A_BLOCK, _POINTS_A_BLOCK = 128, 1024, 4096
_MOST_TO_PICK_ONE_BY_ONE = 24


class Closest(NamedTuple):
    """Positions among the points, and their squared distances in ascending order. Those are right to within `error`."""

    positions: Indexes
    squares: Floats
    error: Floats

    def of(self, queries: Indexes) -> "Closest":
        return Closest(self.positions[queries], self.squares[queries], self.error[queries])


class Search(Protocol):
    # The order in which the queries are quickest to answer.
    order: Indexes

    def closest(self, queries: Indexes, count: int, *, is_precise: bool) -> Closest: ...


class TreeSearch:
    """A k-d tree, for many points in few dimensions."""

    def __init__(self, queries: Floats, points: Floats) -> None:
        self._queries, self._tree = queries, KDTree(points, leafsize=32, balanced_tree=False)
        self._longest = np.sqrt(squared_lengths(points).max())
        self.order = KDTree(queries, leafsize=256, balanced_tree=False, compact_nodes=False).indices

    def closest(self, queries: Indexes, count: int, *, is_precise: bool) -> Closest:
        rows = self._queries[queries]
        distances, positions = self._tree.query(rows, np.arange(1, count + 1))
        squares = distances**2
        return Closest(positions, squares, rounding_error(squared_lengths(rows), squares[:, -1], self._longest, rows))


class ProductSearch:
    """Distances as matrix products, in float32 unless they must be precise.

    The queries come sorted along the first axis. With `can_prune`, each looks only at the points beside it on that
    axis, and further if it must.
    """

    def __init__(self, queries: Floats, points: Floats, *, can_prune: bool) -> None:
        self._queries, self.order = queries, np.arange(len(queries))
        self._positions = np.argsort(points[:, 0])
        self._points = points[self._positions]
        self._axis = np.r_[-np.inf, self._points[:, 0], np.inf]
        self._longest = np.sqrt(squared_lengths(points).max())
        self._reach = _FIRST_REACH if can_prune else len(points)
        self._block = _QUERIES_A_BLOCK if can_prune else _WIDE_QUERIES_A_BLOCK
        self._singles = self._factors(np.float32)

    def closest(self, queries: Indexes, count: int, *, is_precise: bool) -> Closest:
        factors, rows = self._doubles if is_precise else self._singles, self._queries[queries]
        padded = np.ones((len(rows), rows.shape[1] + 1), factors.dtype)
        padded[:, :-1] = rows
        lengths, along = squared_lengths(rows), rows[:, 0]
        places = np.searchsorted(self._axis[1:-1], along)
        positions, squares = np.empty((len(rows), count), dtype=np.intp), np.empty((len(rows), count))
        unsure, reach, error = np.arange(len(rows)), max(self._reach, count), np.empty(len(rows))
        while len(unsure):
            bounds = np.empty((2, len(unsure)), dtype=np.intp)
            for start in range(0, len(unsure), self._block):
                block = unsure[start : start + self._block]
                low, high = max(0, places[block[0]] - reach), min(len(factors), places[block[-1]] + reach)
                positions[block], squares[block] = _least_products(padded[block], factors, low, high, count)
                bounds[:, start : start + self._block] = [[low], [high + 1]]
            squares[unsure] += lengths[unsure, None]
            error[unsure] = rounding_error(lengths[unsure], squares[unsure, -1], self._longest, factors)
            unseen = np.abs(self._axis[bounds] - along[unsure]).min(axis=0) ** 2
            unsure, reach = unsure[unseen < squares[unsure, -1] + error[unsure]], _REACH_GROWTH * reach
        return Closest(self._positions[positions], squares, error)

    @cached_property
    def _doubles(self) -> Array:
        return self._factors(np.float64)

    def _factors(self, kind: type) -> Array:
        """Times a query with a 1 after it, a row gives their squared distance less the query's squared length."""
        factors: Array = np.empty((len(self._points), self._points.shape[1] + 1), kind)
        np.multiply(self._points, -2, out=factors[:, :-1])
        factors[:, -1] = squared_lengths(self._points)
        return factors


def _least_products(rows: Array, factors: Array, low: int, high: int, count: int) -> tuple[Indexes, Array]:
    if high - low <= max(_POINTS_A_BLOCK, 4 * count):
        columns, products = least(rows @ factors[low:high].T, count)
        return columns + low, products
    middle = (low + high) // 2
    halves = (_least_products(rows, factors, *half, count) for half in ((low, middle), (middle, high)))
    positions, products = map(np.hstack, zip(*halves, strict=True))
    columns, products = least(products, count)
    return np.take_along_axis(positions, columns, axis=1), products


def least(values: Array, count: int) -> tuple[Indexes, Array]:
    """The columns of each row's least values, and those values, in ascending order. It may overwrite `values`."""
    if count > _MOST_TO_PICK_ONE_BY_ONE:
        columns = np.argpartition(values, count - 1, axis=1)[:, :count]
        columns = np.take_along_axis(columns, np.take_along_axis(values, columns, axis=1).argsort(axis=1), axis=1)
        return columns, np.take_along_axis(values, columns, axis=1)
    values = np.ascontiguousarray(values)
    columns, lowest = np.empty((count, len(values)), dtype=np.intp), np.empty((count, len(values)), values.dtype)
    flat, row_starts = values.reshape(-1), np.arange(0, values.size, values.shape[1])
    for rank in range(count):
        cells = row_starts + values.argmin(axis=1, out=columns[rank])
        lowest[rank], flat[cells] = flat[cells], np.inf
    return columns.T, lowest.T


def squared_lengths(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def rounding_error(query_squares: Floats, furthest_squares: Floats, longest: float, factors: Array) -> Floats:
    """The usual bound on a sum of products of such factors, with room for the centring, the rotation and underflow."""
    query, kind = np.sqrt(query_squares), factors.dtype
    point = np.minimum(longest, query + np.sqrt(np.abs(furthest_squares)))
    rounding = (factors.shape[1] + 8) * (np.finfo(kind).eps / 2 + 8 * np.finfo(np.float64).eps)
    return np.asarray(rounding * (query + point) ** 2 + 1e4 * float(np.finfo(kind).tiny))
