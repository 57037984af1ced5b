"""Out-of-fold extremely randomised trees, as a predictor and as a finder of like rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.learning.boosting import MOST_COLUMNS_TO_TRY
from labelsieve.learning.extra_trees import extra_tree
from labelsieve.learning.folds import by_fold
from labelsieve.threads import in_parallel

# Up to here, fewer trees find as much.
ROWS_OF_A_SMALL_TABLE = 5000
_LEAST_WEIGHT = 0.1
_NEIGHBOURS = 48


class _Leaves:
    """Some rows, by the leaf that a tree puts them in."""

    def __init__(self, rows: Indexes, leaves: Indexes, nodes: int) -> None:
        # NumPy sorts 16 bits at a time by counting, which is several times as quick.
        order = np.lexsort([(leaves >> shift).astype(np.uint16) for shift in range(0, nodes.bit_length(), 16)])
        self._rows = rows[order].astype(np.int32)
        self._starts = np.cumsum(np.bincount(leaves + 1, minlength=nodes + 1), dtype=np.int32)

    def draw(self, wanted: Indexes, count: int, state: np.random.RandomState) -> Array:
        """A systematic sample of each wanted leaf. For an empty one it is a row of the next."""
        shares = (np.arange(count) + state.random((len(wanted), 1))) / count
        starts, ends = self._starts[wanted, None], self._starts[wanted + 1, None]
        return self._rows.take(starts + (shares * (ends - starts)).astype(np.intp), mode="clip")


class Forest:
    """`votes` has each tree's prediction of the first target; `neighbours` has a few of the rows in its leaf.

    `guide` gives one more column, for the trees that predict a given fold. Other rows need `keeps_trees`.
    """

    def __init__(
        self,
        points: Floats,
        guide: Callable[[int], Floats],
        targets: Floats,
        weights: Floats,
        folds: Indexes,
        trees: int,
        *,
        leaf_rows: int,
        seed: int,
        keeps_trees: bool = False,
    ) -> None:
        width, self._seed, self._draws = points.shape[1] + 1, seed % 2**32, _NEIGHBOURS // trees
        columns = min(MOST_COLUMNS_TO_TRY, int(np.ceil(0.6 * width)))
        is_weighted = np.ptp(weights) > 0  # checking weights is much of a small tree's cost
        self.votes = np.empty((len(points), trees))
        neighbours = np.empty((len(points), trees, self._draws), dtype=np.int32)

        def fit(fold: int) -> list[tuple[Any, _Leaves]]:
            held: Mask = folds == fold
            singles = _singles(points, guide(fold))
            training = np.flatnonzero(~held & (weights >= min(_LEAST_WEIGHT, weights[~held].max())))
            rows = (
                np.asfortranarray(singles[training]),
                targets[training],
                weights[training] + 1e-9 if is_weighted else None,
            )
            state, kept = np.random.RandomState([self._seed, fold]), []
            for position in range(trees):
                tree = extra_tree(*rows, leaf_rows, columns, state)
                reached = tree.apply(singles)
                leaves = _Leaves(training, reached[training], tree.node_count)
                self.votes[held, position] = tree.value[reached[held], 0, 0]
                neighbours[held, position] = leaves.draw(reached[held], self._draws, state)
                kept += [(tree, leaves)] * keeps_trees
            return kept

        self._trees = in_parallel(fit, range(folds.max() + 1))
        self.neighbours = neighbours.reshape(len(points), -1)

    def of_others(self, points: Floats, guide: Floats, folds: Indexes) -> tuple[Floats, Array]:
        """Their votes, and their neighbours among the rows that were learnt from."""
        singles, votes = _singles(points, guide), np.empty((len(points), self.votes.shape[1]))

        def of_fold(fold: int, rows: Indexes) -> Array:
            own, state, found = singles[rows], np.random.RandomState([self._seed, fold]), []
            for position, (tree, leaves) in enumerate(self._trees[fold]):
                votes[rows, position] = tree.value[reached := tree.apply(own), 0, 0]
                found.append(leaves.draw(reached, self._draws, state))
            return np.hstack(found)

        return votes, by_fold(folds, of_fold)

    def neighbours_among(self, points: Floats, guide: Floats, folds: Indexes) -> Array:
        """For other rows, those of them in another fold that share a leaf. No tree has seen any, so a few serve all."""
        singles = _singles(points, guide)
        reached = in_parallel(lambda one: (one[0].apply(singles), one[0].node_count), self._trees[0])

        def of_fold(fold: int, rows: Indexes) -> Array:
            pool, state = np.flatnonzero(folds != fold), np.random.RandomState([self._seed, fold])
            return np.hstack(
                [_Leaves(pool, of[pool], nodes).draw(of[rows], self._draws, state) for of, nodes in reached]
            )

        return by_fold(folds, of_fold)


def _singles(points: Floats, guide: Floats) -> Array:
    return np.ascontiguousarray(np.column_stack([points, guide]), dtype=np.float32)
