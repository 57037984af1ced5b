"""Out-of-fold class probabilities from extremely randomised trees and from boosted trees."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from labelsieve.arrays import Floats, Indexes
from labelsieve.learning.boosting import MOST_COLUMNS_TO_TRY, boost, shares_of
from labelsieve.learning.extra_trees import extra_tree
from labelsieve.learning.folds import FOLDS, by_fold
from labelsieve.threads import in_parallel

_TREES = 30
_ROWS_THAT_SUFFICE = 20_000
_CODE_LENGTH = 8
# Boosting grows a tree for each class in each round, so many classes get fewer rounds, and in the end none.
_ROUNDS, _MOST_BOOSTED_TREES, MOST_CLASSES_TO_BOOST = 50, 500, 50


class Forest:
    """Each tree is grown on a random projection of the one-hot labels, so its cost does not follow their number.

    It learns from as few folds as hold the rows that it needs, and votes on all the others.
    """

    def __init__(self, points: Floats, given: Indexes, class_count: int, folds: Indexes, seed: int) -> None:
        singles, self._count = points.astype(np.float32), int(folds.max()) + 1
        columns = min(MOST_COLUMNS_TO_TRY, max(3, -(-points.shape[1] // 2)), points.shape[1])
        self._held = max(1, self._count - -(-_ROWS_THAT_SUFFICE * self._count // len(given)))

        def grow(first_held: int) -> list[tuple[Any, csr_array]]:
            others = np.flatnonzero((folds - first_held) % self._count >= self._held)
            state, grown = np.random.RandomState([seed % 2**32, first_held]), []
            for _ in range(-(-_TREES // self._held)):
                rows = np.sort(state.permutation(others)[:_ROWS_THAT_SUFFICE])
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


class Boosting:
    """Its trees are small, so in a large table two folds teach them nearly as much as five."""

    def __init__(self, points: Floats, given: Indexes, class_count: int, folds: Indexes, *, keeps_trees: bool) -> None:
        settings = boosting_for(class_count)
        if class_count == 2:
            settings.update(objective="binary", num_class=1)
        counts = np.bincount(given * FOLDS + folds, minlength=class_count * FOLDS).reshape(class_count, FOLDS)
        halves = np.array([counts[:, parity::2].sum(axis=1) for parity in (0, 1)])
        loses_a_class = ((counts > 0).sum(axis=1) > 1) & ~halves.all(axis=0)
        self._modulus = 2 if halves.sum(axis=1).min() >= _ROWS_THAT_SUFFICE and not loses_a_class.any() else FOLDS
        self._boosted = boost(points, given, None, folds % self._modulus, keeps_trees=keeps_trees, **settings)
        self.scores = _for_each_class(self._boosted.predictions)

    def of_others(self, points: Floats, folds: Indexes) -> Floats:
        return _for_each_class(self._boosted.of_others(points, folds % self._modulus))


def _for_each_class(predictions: Floats) -> Floats:
    return np.column_stack([1 - predictions, predictions]) if predictions.ndim == 1 else predictions


def boosting_for(class_count: int) -> dict[str, Any]:
    rounds = min(_ROUNDS, _MOST_BOOSTED_TREES // class_count)
    settings = {"max_bin": 63, "min_data_in_leaf": 8, "lambda_l2": 3, "learning_rate": 0.15 * (_ROUNDS / rounds) ** 0.5}
    return settings | {"rounds": rounds, "objective": "multiclass", "num_class": class_count}
