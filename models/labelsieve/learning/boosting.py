"""Out-of-fold boosted trees."""

from typing import Any

import lightgbm
import numpy as np

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.threads import in_parallel

# Wide embeddings cost no more than a table of about this many columns.
MOST_COLUMNS_TO_TRY = 32


def boost(
    points: Floats, labels: Array, weights: Floats | None, folds: Indexes, rounds: int, **settings: Any
) -> tuple[Floats, Floats]:
    """Each row's prediction from the other folds, and each column's share of the gain. `settings` are LightGBM's."""
    parameters = {
        "verbose": -1,
        "num_threads": 1,
        "force_col_wise": True,
        "max_bin": 127,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,
        "num_leaves": 12,
        "min_data_in_leaf": int(np.clip(len(labels) // 20, 2, 6)),
        "feature_fraction": min(0.7, MOST_COLUMNS_TO_TRY / points.shape[1]) if points.shape[1] > 3 else 1.0,
        **settings,
    }
    weights = None if weights is None else weights + 1e-9
    binned = lightgbm.Dataset(points, labels, weight=weights, params=parameters, free_raw_data=False).construct()
    predictions = np.empty((len(labels), settings["num_class"]) if "num_class" in settings else len(labels))

    def fit(fold: int) -> Array:
        training = binned.subset(np.flatnonzero(folds != fold))  # type: ignore[arg-type]
        booster = lightgbm.train(parameters, training, rounds, keep_training_booster=True)
        predictions[folds == fold] = booster.predict(points[folds == fold], num_threads=1)
        return booster.feature_importance("gain")

    return predictions, shares_of(sum(in_parallel(fit, range(folds.max() + 1))))


def shares_of(gains: Any) -> Floats:
    gains = np.maximum(gains, 0) + 1e-12
    return np.asarray(gains / gains.sum())
