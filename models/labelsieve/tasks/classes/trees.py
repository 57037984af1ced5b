"""Out-of-fold class probabilities from extremely randomised trees and from boosted trees."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from labelsieve.arrays import Floats, Indexes
from labelsieve.learning.boosting import MOST_COLUMNS_TO_TRY, boost, shares_of
from labelsieve.threads import in_parallel

_TREES = 30
_MOST_ROWS_FOR_A_TREE = 20_000
_CODE_LENGTH = 8
_ROUNDS, _FEWEST_ROUNDS = 50, 10
_MOST_BOOSTED_TREES = 500


def forest(points: Floats, given: Indexes, class_count: int, folds: Indexes, seed: int) -> tuple[Floats, Floats]:
    """Each row's class shares in its leaves, and each column's share of the importance.

    Each tree is grown on a random projection of the one-hot labels, so its cost does not follow the number of classes.
    """
    singles, votes = points.astype(np.float32), np.zeros((len(given), class_count))
    columns = min(MOST_COLUMNS_TO_TRY, max(3, -(-points.shape[1] // 2)), points.shape[1])

    def fit(fold: int) -> Floats:
        held, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        state, importance = np.random.RandomState([seed % 2**32, fold]), np.zeros(points.shape[1])
        held_points = singles[held]
        for _ in range(_TREES):
            rows = state.permutation(others)[:_MOST_ROWS_FOR_A_TREE]
            codes = np.linalg.qr(state.normal(size=(class_count, min(class_count, _CODE_LENGTH))))[0]
            grower = ExtraTreeRegressor(min_samples_leaf=3, max_features=columns, random_state=state)
            with config_context(skip_parameter_validation=True, assume_finite=True):
                tree = grower.fit(singles[rows], codes[given[rows]], check_input=False).tree_
            leaves = tree.apply(singles[rows])
            shares = csr_array((1 / tree.n_node_samples[leaves], (leaves, given[rows])), (tree.node_count, class_count))
            found = shares[tree.apply(held_points)].tocoo()
            votes[held[found.row], found.col] += found.data / _TREES
            importance += tree.compute_feature_importances(normalize=False)
        return importance

    return votes, shares_of(sum(in_parallel(fit, range(folds.max() + 1))))


def boosted(points: Floats, given: Indexes, class_count: int, folds: Indexes) -> list[Floats]:
    """One array, or none where the classes are too many."""
    if (settings := boosting_for(class_count)) is None:
        return []
    if class_count == 2:
        settings.update(objective="binary", num_class=1)
    found = boost(points, given, None, folds, **settings).predictions
    return [np.column_stack([1 - found, found]) if class_count == 2 else found]


def boosting_for(class_count: int) -> dict[str, Any] | None:
    """Boosting grows a tree for each class in each round, so many classes get fewer rounds, and in the end none."""
    if (rounds := min(_ROUNDS, _MOST_BOOSTED_TREES // class_count)) < _FEWEST_ROUNDS:
        return None
    settings = {"max_bin": 63, "min_data_in_leaf": 8, "lambda_l2": 3, "learning_rate": 0.15 * (_ROUNDS / rounds) ** 0.5}
    return settings | {"rounds": rounds, "objective": "multiclass", "num_class": class_count}
