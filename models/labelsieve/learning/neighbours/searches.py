"""Two ways to find the closest points to within rounding. Each says how large its rounding can be."""

from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.spatial import KDTree

from labelsieve.arrays import Array, Floats, Indexes, squared_lengths

_FIRST_REACH, _REACH_GROWTH, _AXES_OF_A_BOX = 896, 4, 4
# A block of distances of this size stays in the processor's cache.
_QUERIES_A_BLOCK, _POINTS_A_BLOCK = 256, 2048
_MOST_TO_PICK_ONE_BY_ONE = 24


class Closest(NamedTuple):
    """Positions among the points, and their squared distances in ascending order. Those are right to within `error`."""

    positions: Indexes
    squares: Floats
    error: Floats

    def of(self, queries: Indexes) -> "Closest":
        return Closest(self.positions[queries], self.squares[queries], self.error[queries])


class Search(Protocol):
    def closest(self, queries: Indexes, count: int, *, is_precise: bool) -> Closest: ...


class TreeSearch:
    """A k-d tree, for many points in few dimensions."""

    def __init__(self, queries: Floats, points: Floats) -> None:
        self._queries, self._tree = queries, KDTree(points, leafsize=32, balanced_tree=False)
        self._longest = np.sqrt(squared_lengths(points).max())

    def closest(self, queries: Indexes, count: int, *, is_precise: bool) -> Closest:
        rows = self._queries[queries]
        distances, positions = self._tree.query(rows, np.arange(1, count + 1))
        squares = distances**2
        return Closest(positions, squares, rounding_error(squared_lengths(rows), squares[:, -1], self._longest, rows))


class ProductSearch:
    """Distances as matrix products, in float32 unless they must be precise.

    With `can_prune`, a block of queries looks only at the points nearest to its box, and at more if it must.
    """

    def __init__(self, queries: Floats, points: Floats, *, can_prune: bool) -> None:
        self._queries, self._points = queries, points
        self._longest = np.sqrt(squared_lengths(points).max())
        self._reach = _FIRST_REACH if can_prune else len(points)
        self._singles = self._factors(np.float32)

    def closest(self, queries: Indexes, count: int, *, is_precise: bool) -> Closest:
        factors, rows = self._doubles if is_precise else self._singles, self._queries[queries]
        padded = np.ones((len(rows), rows.shape[1] + 1), factors.dtype)
        padded[:, :-1] = rows
        positions, squares = np.empty((len(rows), count), dtype=np.intp), np.empty((len(rows), count))
        lengths, (error, unseen) = squared_lengths(rows), np.empty((2, len(rows)))
        query_axes, point_axes = (
            np.array(side[:, :_AXES_OF_A_BOX].T, factors.dtype, order="C") for side in (rows, self._points)
        )
        unsure, reach = np.arange(len(rows)), max(self._reach, count)
        while len(unsure):
            for start in range(0, len(unsure), _QUERIES_A_BLOCK):
                block = unsure[start : start + _QUERIES_A_BLOCK]
                near, unseen[block] = _near_box(query_axes.take(block, axis=1), point_axes, reach)
                looked_at = factors if len(near) == len(factors) else factors.take(near, axis=0)
                columns, squares[block] = _least_products(padded.take(block, axis=0), looked_at, count)
                positions[block] = near[columns]
            squares[unsure] += lengths[unsure, None]
            error[unsure] = rounding_error(lengths[unsure], squares[unsure, -1], self._longest, factors)
            unsure, reach = unsure[unseen[unsure] < squares[unsure, -1] + 2 * error[unsure]], _REACH_GROWTH * reach
        return Closest(positions, squares, error)

    @cached_property
    def _doubles(self) -> Array:
        return self._factors(np.float64)

    def _factors(self, kind: type) -> Array:
        """Times a query with a 1 after it, a row gives their squared distance less the query's squared length."""
        factors: Array = np.empty((len(self._points), self._points.shape[1] + 1), kind)
        np.multiply(self._points, -2, out=factors[:, :-1])
        factors[:, -1] = squared_lengths(self._points)
        return factors


def compact_order(rows: Floats) -> Indexes:
    """An order in which each block of queries lies in a small box, as both searches like them."""
    if len(rows) <= _QUERIES_A_BLOCK:
        return np.arange(len(rows))
    half = _QUERIES_A_BLOCK * -(-len(rows) // (2 * _QUERIES_A_BLOCK))
    leading = rows[:, :_AXES_OF_A_BOX]
    order = np.argpartition(leading[:, leading[:: 1 + len(rows) // 256].var(axis=0).argmax()], half)
    return np.concatenate([side[compact_order(leading[side])] for side in (order[:half], order[half:])])


def _near_box(query_axes: Array, point_axes: Array, reach: int) -> tuple[Indexes, float]:
    """The points nearest to the box around some queries, and the least squared distance from it to any other."""
    if 2 * reach >= point_axes.shape[1]:
        return np.arange(point_axes.shape[1]), np.inf
    outside = np.maximum(point_axes, query_axes.min(axis=1, keepdims=True))
    np.minimum(outside, query_axes.max(axis=1, keepdims=True), out=outside)
    outside -= point_axes
    gaps = np.einsum("ij,ij->j", outside, outside)
    order = np.argpartition(gaps, reach)
    return order[:reach], gaps[order[reach]]


def _least_products(rows: Array, factors: Array, count: int) -> tuple[Indexes, Array]:
    if len(factors) <= max(_POINTS_A_BLOCK, 4 * count):
        return least(rows @ factors.T, count)
    middle = len(factors) // 2
    first, second = (_least_products(rows, half, count) for half in (factors[:middle], factors[middle:]))
    columns, products = least(np.hstack([first[1], second[1]]), count)
    return np.take_along_axis(np.hstack([first[0], second[0] + middle]), columns, axis=1), products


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


def rounding_error(query_squares: Floats, furthest_squares: Floats, longest: float, factors: Array) -> Floats:
    """The usual bound on a sum of products of such factors, with room for the centring, the rotation and underflow."""
    query, kind = np.sqrt(query_squares), factors.dtype
    point = np.minimum(longest, query + np.sqrt(np.abs(furthest_squares)))
    rounding = (factors.shape[1] + 8) * (np.finfo(kind).eps / 2 + 8 * np.finfo(np.float64).eps)
    return np.asarray(rounding * (query + point) ** 2 + 1e4 * float(np.finfo(kind).tiny))
