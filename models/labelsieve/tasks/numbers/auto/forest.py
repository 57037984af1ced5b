"""Out-of-fold extremely randomised trees, as a predictor and as a finder of like rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.learning.boosting import MOST_COLUMNS_TO_TRY, shares_of
from labelsieve.threads import in_parallel

_LEAST_WEIGHT = 0.1
_NEIGHBOURS_A_TREE = 4


@dataclass(frozen=True)
class Forest:
    """`votes` has each tree's prediction of the first target; `neighbours` has a few of the rows in its leaf."""

    votes: Floats
    neighbours: Array
    importance: Floats


def grow_forest(
    points: Floats,
    guide: Callable[[int], Floats],
    targets: Floats,
    weights: Floats,
    folds: Indexes,
    *,
    trees: int,
    leaf_rows: int,
    seed: int,
) -> Forest:
    """`guide` gives one more column, for the trees that predict a given fold."""
    width = points.shape[1] + 1
    columns = min(MOST_COLUMNS_TO_TRY, int(np.ceil(0.6 * width)))
    votes = np.empty((len(points), trees))
    neighbours = np.empty((len(points), trees, _NEIGHBOURS_A_TREE), dtype=np.int32)

    def fit(fold: int) -> Floats:
        held: Mask = folds == fold
        singles = np.hstack([points, guide(fold)[:, None]], dtype=np.float32)
        training = np.flatnonzero(~held & (weights >= min(_LEAST_WEIGHT, weights[~held].max())))
        rows = np.asfortranarray(singles[training]), targets[training], weights[training] + 1e-9
        state, importance = np.random.RandomState([seed % 2**32, fold]), np.zeros(width)
        for position in range(trees):
            grower = ExtraTreeRegressor(min_samples_leaf=leaf_rows, max_features=columns, random_state=state)
            with config_context(skip_parameter_validation=True, assume_finite=True):
                tree = grower.fit(*rows, check_input=False).tree_
            leaves = tree.apply(singles)
            votes[held, position] = tree.value[leaves[held], 0, 0]
            neighbours[held, position] = training[_draws(leaves[training], leaves[held], state)]
            importance += tree.compute_feature_importances(normalize=False)
        return importance

    importance = shares_of(sum(in_parallel(fit, range(folds.max() + 1))))
    return Forest(votes, neighbours.reshape(len(points), -1), importance)


def _draws(leaves: Indexes, wanted: Indexes, state: np.random.RandomState) -> Indexes:
    """For each wanted leaf, a systematic sample of its positions in `leaves`."""
    sizes = np.bincount(leaves)
    shares = (np.arange(_NEIGHBOURS_A_TREE) + state.random((len(wanted), 1))) / _NEIGHBOURS_A_TREE
    offsets = (np.cumsum(sizes) - sizes)[wanted, None] + (shares * sizes[wanted, None]).astype(np.intp)
    return np.asarray(np.argsort(leaves, kind="stable")[offsets])
