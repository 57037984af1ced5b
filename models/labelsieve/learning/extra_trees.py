"""One extremely randomised tree (Geurts, Ernst and Wehenkel, 2006)."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from labelsieve.arrays import Array, Floats


def extra_tree(
    singles: Array, targets: Floats, weights: Floats | None, leaf_rows: int, columns: int, state: np.random.RandomState
) -> Any:
    """scikit-learn's bare tree, on float32 points, without the checks that cost as much as a small one's growing."""
    grower = ExtraTreeRegressor(min_samples_leaf=leaf_rows, max_features=columns, random_state=state)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        return grower.fit(singles, targets, weights, check_input=False).tree_
