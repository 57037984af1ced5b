"""Out-of-fold boosted trees and extremely randomised trees."""

from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.threads import in_parallel

# Wide embeddings cost no more than a table of about this many columns.
_COLUMNS_TO_TRY = 32
_LEAST_WEIGHT = 0.1


def boost(
    points: Floats, labels: Floats, weights: Floats, folds: Indexes, rounds: int, **settings: Any
) -> tuple[Floats, Floats]:
    """Each row's prediction from the other folds, and each column's share of the gain."""
    parameters = {
        "verbose": -1,
        "num_threads": 1,
        "force_col_wise": True,
        "max_bin": 127,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,
        "min_data_in_leaf": int(np.clip(len(labels) // 20, 2, 6)),
        "feature_fraction": min(0.7, _COLUMNS_TO_TRY / points.shape[1]) if points.shape[1] > 3 else 1.0,
        **settings,
    }
    binned = lightgbm.Dataset(points, labels, weight=weights + 1e-9, params=parameters, free_raw_data=False).construct()
    predictions = np.empty(len(labels))

    def fit(fold: int) -> Array:
        training = binned.subset(np.flatnonzero(folds != fold))  # type: ignore[arg-type]
        booster = lightgbm.train(parameters, training, rounds, keep_training_booster=True)
        predictions[folds == fold] = booster.predict(points[folds == fold], num_threads=1)
        return booster.feature_importance("gain")

    return predictions, _shares(sum(in_parallel(fit, range(folds.max() + 1))))


@dataclass(frozen=True)
class Forest:
    """`votes` has each row's predictions from the trees that did not see it; `leaves` has every row's leaf in each."""

    votes: Floats
    importance: Floats
    folds: Indexes
    leaves: list[list[Array]]

    def nearby_mean(self, values: Floats, weights: Floats) -> Floats:
        """For each row, the mean over the other folds' rows that share its leaves."""
        total, weight = np.full(len(values), np.average(values, weights=weights + 1e-9)), np.ones(len(values))
        for fold, trees in enumerate(self.leaves):
            held = self.folds == fold
            others = np.where(held, 0, weights)
            for leaves in trees:
                total[held] += np.bincount(leaves, others * values)[leaves[held]]
                weight[held] += np.bincount(leaves, others)[leaves[held]]
        return total / weight


def grow_forest(points: Floats, labels: Floats, weights: Floats, folds: Indexes, trees: int, seed: int) -> Forest:
    singles = points.astype(np.float32)
    columns = min(_COLUMNS_TO_TRY, int(np.ceil(0.6 * points.shape[1])))
    votes = np.empty((len(labels), trees))

    def fit(fold: int) -> tuple[Floats, list[Array]]:
        held = folds == fold
        training = ~held & (weights >= min(_LEAST_WEIGHT, weights[~held].max()))
        rows = np.asfortranarray(singles[training]), labels[training], weights[training] + 1e-9
        state, importance, leaves = np.random.RandomState([seed, fold]), np.zeros(points.shape[1]), []
        with config_context(skip_parameter_validation=True, assume_finite=True):
            for position in range(trees):
                grower = ExtraTreeRegressor(min_samples_leaf=2, max_features=columns, random_state=state)
                tree = grower.fit(*rows, check_input=False).tree_
                leaves.append(tree.apply(singles).astype(np.int32))
                votes[held, position] = tree.value[leaves[-1][held], 0, 0]
                importance += tree.compute_feature_importances(normalize=False)
        return importance, leaves

    importances, leaves = zip(*in_parallel(fit, range(folds.max() + 1)), strict=True)
    return Forest(votes, _shares(sum(importances)), folds, list(leaves))


def _shares(gains: Any) -> Floats:
    gains = np.maximum(gains, 0) + 1e-12
    return np.asarray(gains / gains.sum())
