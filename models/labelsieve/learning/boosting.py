"""Out-of-fold boosted trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.learning.folds import by_fold
from labelsieve.parts import kept_parts

# Wide embeddings cost no more than a table of about this many columns.
MOST_COLUMNS_TO_TRY = 32


@dataclass(frozen=True)
class Boosted:
    """Each row's prediction from the other folds, each column's share of the gain, and each fold's trees as text."""

    predictions: Floats
    importance: Floats
    trees: Sequence[Array]

    def of_others(self, points: Floats, folds: Indexes) -> Floats:
        """Each row by the trees that did not learn from its fold."""
        return by_fold(folds, lambda fold, rows: predicted_by(self.trees[fold], points[rows]))


def boost(
    points: Floats,
    labels: Array,
    weights: Floats | None,
    folds: Indexes,
    rounds: int,
    categories: Sequence[int] = (),
    keeps_trees: bool = False,
    **settings: Any,
) -> Boosted:
    """`categories` are positions of columns. `settings` are LightGBM's."""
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
    binned = lightgbm.Dataset(
        points, labels, weight=weights, categorical_feature=list(categories), params=parameters, free_raw_data=False
    ).construct()
    predictions = np.empty((len(labels), settings["num_class"]) if settings.get("num_class", 1) > 1 else len(labels))

    def fit(fold: int) -> list[Array]:
        training = binned.subset(np.flatnonzero(folds != fold))  # type: ignore[arg-type]
        booster = lightgbm.train(parameters, training, rounds, keep_training_booster=True)
        held = np.asarray(booster.predict(points[folds == fold], num_threads=1))
        trees = booster.model_to_string() if keeps_trees else ""
        return [held, booster.feature_importance("gain"), np.frombuffer(trees.encode(), np.uint8)]

    held, gains, trees = zip(*kept_parts("Growing trees", fit, folds.max() + 1), strict=True)
    for fold, values in enumerate(held):
        predictions[folds == fold] = values
    return Boosted(predictions, shares_of(sum(gains)), trees)


def leaves_for(rows: int) -> int:
    """A regression's trees grow with the square root of its rows."""
    return int(np.clip(np.sqrt(rows) / 2.2, 4, 96))


def predicted_by(trees: Array, points: Floats) -> Floats:
    return np.asarray(lightgbm.Booster(model_str=trees.tobytes().decode()).predict(points, num_threads=1))


def shares_of(gains: Any) -> Floats:
    gains = np.maximum(gains, 0) + 1e-12
    return np.asarray(gains / gains.sum())
