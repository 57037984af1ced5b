"""Out-of-fold class probabilities from extremely randomised trees and from boosted trees."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from labelsieve.arrays import Floats, Indexes
from labelsieve.learning.boosting import MOST_COLUMNS_TO_TRY, Boosted, boost, shares_of
from labelsieve.learning.extra_trees import extra_tree
from labelsieve.learning.folds import by_fold
from labelsieve.threads import in_parallel

_TREES = 30
_MOST_ROWS_FOR_A_TREE, _MOST_ROWS_FOR_A_ROUND = 20_000, 10_000
_CODE_LENGTH = 8
_ROUNDS, _FEWEST_ROUNDS = 50, 10
_MOST_BOOSTED_TREES = 500


class Forest:
    """Each tree is grown on a random projection of the one-hot labels, so its cost does not follow their number.

    It learns from as few folds as hold the rows that it needs, and votes on all the others.
    """

    def __init__(self, points: Floats, given: Indexes, class_count: int, folds: Indexes, seed: int) -> None:
        singles, self._count = points.astype(np.float32), int(folds.max()) + 1
        columns = min(MOST_COLUMNS_TO_TRY, max(3, -(-points.shape[1] // 2)), points.shape[1])
        self._held = max(1, self._count - -(-_MOST_ROWS_FOR_A_TREE * self._count // len(given)))

        def grow(first_held: int) -> list[tuple[Any, csr_array]]:
            others = np.flatnonzero((folds - first_held) % self._count >= self._held)
            state, grown = np.random.RandomState([seed % 2**32, first_held]), []
            for _ in range(-(-_TREES // self._held)):
                rows = np.sort(state.permutation(others)[:_MOST_ROWS_FOR_A_TREE])
                codes = np.linalg.qr(state.normal(size=(class_count, min(class_count, _CODE_LENGTH))))[0]
                tree = extra_tree(singles[rows], codes[given[rows]], None, 3, columns, state)
                leaves, shape = tree.apply(singles[rows]), (tree.node_count, class_count)
                grown.append((tree, csr_array((1 / tree.n_node_samples[leaves], (leaves, given[rows])), shape)))
            return grown

        self._grown = in_parallel(grow, range(self._count))
        gains = (tree.compute_feature_importances(normalize=False) for some in self._grown for tree, _ in some)
        self.importance = shares_of(sum(gains))

    def votes(self, points: Floats, folds: Indexes) -> Floats:
        """Each row's class shares in its leaves."""

        def of_fold(fold: int, rows: Indexes) -> Floats:
            trees, shares = zip(*(one for back in range(self._held) for one in self._grown[fold - back]), strict=True)
            singles, offsets = points[rows].astype(np.float32), np.cumsum([0, *(tree.node_count for tree in trees)])
            leaves = np.column_stack([tree.apply(singles) for tree in trees]) + offsets[:-1]
            starts = np.arange(len(rows) + 1) * len(trees)
            reached = csr_array(
                (np.full(leaves.size, 1 / len(trees)), leaves.ravel(), starts), (len(rows), offsets[-1])
            )
            return np.asarray((reached @ vstack(shares)).toarray())

        return by_fold(folds, of_fold)


def boosted(points: Floats, given: Indexes, class_count: int, folds: Indexes, *, keeps_trees: bool) -> Boosted | None:
    """None where the classes are too many. Of two classes it predicts only the second."""
    if (settings := boosting_for(class_count)) is None:
        return None
    if class_count == 2:
        settings.update(objective="binary", num_class=1)
    if (share := _MOST_ROWS_FOR_A_ROUND / np.sum(folds > 0)) < 0.5:
        settings.update(bagging_fraction=share, bagging_freq=2)
    return boost(points, given, None, folds, keeps_trees=keeps_trees, **settings)


def boosting_for(class_count: int) -> dict[str, Any] | None:
    """Boosting grows a tree for each class in each round, so many classes get fewer rounds, and in the end none."""
    if (rounds := min(_ROUNDS, _MOST_BOOSTED_TREES // class_count)) < _FEWEST_ROUNDS:
        return None
    settings = {"max_bin": 63, "min_data_in_leaf": 8, "lambda_l2": 3, "learning_rate": 0.15 * (_ROUNDS / rounds) ** 0.5}
    return settings | {"rounds": rounds, "objective": "multiclass", "num_class": class_count}
