"""The nearest rows by float64 distance, and of equally near rows the earlier, whichever search proposed them."""

import time
from collections.abc import Sequence

import numpy as np

from labelsieve.arrays import Floats, Indexes
from labelsieve.learning.neighbours.mutual import closest_in_each
from labelsieve.learning.neighbours.searches import Closest, ProductSearch, Search, TreeSearch, compact_order
from labelsieve.parts import kept_part
from labelsieve.progress import steps
from labelsieve.threads import in_parallel, single_threaded_blas

# Beyond this, neither a tree nor a box rules much out.
_MOST_COLUMNS_TO_PRUNE = 32
_FEWEST_MEMBERS_FOR_A_TREE = 20_000
_QUERIES_A_TASK, _QUERIES_A_TRIAL = 8192, 512
_NUMBERS_AT_ONCE = 2**22


class Neighbours:
    def __init__(self, points: Floats) -> None:
        self._points = points
        with single_threaded_blas:
            firsts, copy_of = _copies(points)
            centre = points.mean(axis=0)
            self._can_prune = points.shape[1] <= _MOST_COLUMNS_TO_PRUNE
            rough = points
            if self._can_prune:  # onto the principal axes, the widest first
                rough, centre = points - centre, 0
                rough = rough @ np.linalg.eigh(rough.T @ rough)[1][:, ::-1]
        order = compact_order(rough[firsts, :_MOST_COLUMNS_TO_PRUNE])
        self._firsts, self._copy_of = firsts[order], np.argsort(order)[copy_of]
        self._rough = rough[self._firsts]
        self._rough -= centre

    def in_each(self, parts: list[Indexes], count: int) -> list[Indexes]:
        """For each part, every row's `count` nearest members, nearest first. The parts share out the rows, in order."""
        parts = [self._without_spare_copies(members, count) for members in parts]
        proposed: Sequence[Closest | None] = [None] * len(parts)

        def nearest_in(at: int) -> Indexes:
            return kept_part(lambda: [self._among(parts[at], min(count, len(parts[at])), proposed[at])])[0]

        with single_threaded_blas:
            if not self._can_prune and min(map(len, parts)) > count:
                proposed = closest_in_each(self._rough, [self._copy_of[members] for members in parts], count + 1)
            return list(map(nearest_in, steps("Finding neighbours", range(len(parts)))))

    def _among(self, members: Indexes, count: int, first: Closest | None) -> Indexes:
        found = np.empty((len(self._firsts), count), dtype=np.intp)
        search = self._quickest_search(members, count)

        def settle(start: int) -> None:
            queries = np.arange(start, min(start + _QUERIES_A_TASK, len(found)))
            found[queries] = self._settled(search, members, queries, count, first)

        in_parallel(settle, range(0, len(found), _QUERIES_A_TASK))
        return found[self._copy_of]

    def _without_spare_copies(self, members: Indexes, count: int) -> Indexes:
        """Only the first `count` copies of a row can be chosen. The rest would be a tie to look through."""
        order = np.argsort(self._copy_of[members], kind="stable")
        copy_of = self._copy_of[members[order]]
        return np.sort(members[order[np.arange(len(order)) - np.searchsorted(copy_of, copy_of) < count]])

    def _quickest_search(self, members: Indexes, count: int) -> Search:
        """That depends on the data's inner dimension more than on its shape, so both are tried."""
        searched = self._rough[self._copy_of[members]]
        products = ProductSearch(self._rough, searched, can_prune=self._can_prune)
        if not self._can_prune or min(len(members), len(self._rough)) < _FEWEST_MEMBERS_FOR_A_TREE:
            return products

        def seconds_for(search: Search) -> float:
            started = time.thread_time()
            for start in (len(self._rough) // 4, len(self._rough) // 2):
                search.closest(
                    np.arange(_QUERIES_A_TRIAL) + start - start % _QUERIES_A_TRIAL, count + 1, is_precise=False
                )
            return time.thread_time() - started

        searches: list[Search] = [products, TreeSearch(self._rough, searched)]
        return min(searches, key=seconds_for)

    def _settled(
        self, search: Search, members: Indexes, queries: Indexes, count: int, first: Closest | None
    ) -> Indexes:
        """Asks for more and more candidates, until the last is clearly further than those that are wanted."""
        found, unsure = np.empty((len(queries), count), dtype=np.intp), np.arange(len(queries))
        width = min(count + 1, len(members))
        while len(unsure):
            still_unsure = []
            for part in np.array_split(unsure, min(len(unsure), 1 + len(unsure) * width // _NUMBERS_AT_ONCE)):
                if first and width == count + 1:
                    positions, squares, error = first.of(queries[part])
                else:
                    positions, squares, error = search.closest(queries[part], width, is_precise=width > 2 * (count + 1))
                candidates, margin = members[positions], 2 * error
                is_sure = (squares[:, -1] > squares[:, count - 1] + margin) | (width == len(members))
                is_close = is_sure & (np.diff(squares[:, : count + 1]) <= margin[:, None]).any(axis=1)
                candidates[is_close] = ranked(self._points, self._firsts[queries[part[is_close]]], candidates[is_close])
                found[part] = candidates[:, :count]
                still_unsure.append(part[~is_sure])
            unsure, width = np.concatenate(still_unsure), min(width * (2 if width == count + 1 else 4), len(members))
        return found


def ranked(points: Floats, rows: Indexes, candidates: Indexes) -> Indexes:
    """Each row's candidates, from the nearest to the furthest."""
    squares = np.empty(candidates.shape)
    step = max(1, _NUMBERS_AT_ONCE // (candidates.shape[1] * points.shape[1]))
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        squares[part] = np.square(points[candidates[part]] - points[rows[part], None]).sum(axis=2)
    return np.take_along_axis(candidates, np.lexsort((candidates, squares)), axis=1)


def nearest_others(points: Floats, count: int) -> Indexes:
    """For each point, its `count` nearest neighbours, itself left out."""
    [found] = Neighbours(points).in_each([np.arange(len(points))], count + 1)
    # Among repeated rows a point need not come first, or at all.
    itself_last = np.argsort(found == np.arange(len(points))[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last[:, :count], axis=1)


def _copies(points: Floats) -> tuple[Indexes, Indexes]:
    """One row for each set of copies, and each row's set. A projection sorts them together; a miss costs only time."""
    projections = points @ np.random.default_rng(0).normal(size=points.shape[1])
    order = np.argsort(projections)
    is_new = np.diff(projections[order], prepend=-np.inf) > 0
    alike = np.flatnonzero(~is_new)
    is_new[alike] = (points[order[alike]] != points[order[alike - 1]]).any(axis=1)
    copy_of = np.empty(len(points), dtype=np.intp)
    copy_of[order] = np.cumsum(is_new) - 1
    return order[is_new], copy_of
