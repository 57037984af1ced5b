"""Out-of-fold class probabilities from table rows or embeddings.

Least squares on one-hot labels has a closed form, so a refit takes seconds, and a wrong label pulls on it far less
than on a logistic model. Its scores are then calibrated into probabilities.
"""

import numpy as np
from scipy.optimize import nnls
from sklearn.ensemble import ExtraTreesRegressor

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.classification.calibration import calibrated
from labelsieve.classification.cut import plainly_wrong
from labelsieve.inputs.table import Table
from labelsieve.learning.design import Design
from labelsieve.learning.ridge import kernel_columns, ridge_scores
from labelsieve.randomness import generator
from labelsieve.threads import in_parallel, single_threaded_blas

REFITS = 2
_LINEAR_PENALTIES = (0.1, 30, 1000, 10_000)
_KERNEL_PENALTIES = (0.003, 0.1, 1)
_LANDMARKS_FOR_TABLES, _LANDMARKS_FOR_EMBEDDINGS = 500, 1500
_TREES = 40
_MOST_CLASSES_FOR_TREES = 100
_MOST_ROWS_FOR_A_TREE = 20_000


def probe(table: Table, given: Indexes, class_count: int, folds: Indexes, seed: int, confirmed: Mask) -> Floats:
    """Fits, leaves out the suspects, and fits again. A confirmed label is never left out."""
    rng = generator(seed, "probe")
    targets = np.eye(class_count)[given]
    with single_threaded_blas:
        design = Design.of(table, rng)
        landmarks = rng.permutation(len(given))[
            : _LANDMARKS_FOR_EMBEDDINGS if table.is_embedding else _LANDMARKS_FOR_TABLES
        ]
        kernel = kernel_columns(design.tamed, landmarks, sharpness=1.0)
        has_trees = not table.is_embedding and class_count <= _MOST_CLASSES_FOR_TREES

        weights = np.ones(len(given))
        for _ in range(REFITS + 1):
            effects = design.category_effects(targets - targets.mean(axis=0), weights, folds)
            members = [
                ridge_scores(np.hstack([design.linear, effects]), targets, weights, folds, _LINEAR_PENALTIES),
                ridge_scores(kernel, targets, weights, folds, _KERNEL_PENALTIES),
            ]
            if has_trees:
                members.append(_forest_scores(np.hstack([design.tamed, effects]), targets, weights, folds, seed))
            probabilities = calibrated(_blend(members, targets, weights), given)
            trusted = ~plainly_wrong(probabilities, given) | confirmed
            if (trusted == weights).all():
                break
            weights = trusted.astype(float)
    return probabilities


def _forest_scores(points: Floats, targets: Floats, weights: Floats, folds: Indexes, seed: int) -> Floats:
    scores = np.empty(targets.shape)

    def fit(fold: int) -> None:
        training = np.flatnonzero(folds != fold)
        forest = ExtraTreesRegressor(
            _TREES,
            min_samples_leaf=3,
            max_features=max(0.5, min(1.0, 3 / points.shape[1])) if points.shape[1] < 20 else "sqrt",
            bootstrap=len(training) > _MOST_ROWS_FOR_A_TREE,
            max_samples=_MOST_ROWS_FOR_A_TREE if len(training) > _MOST_ROWS_FOR_A_TREE else None,
            random_state=(seed + fold) % 2**32,
        )
        training = training[weights[training] > 0] if weights[training].any() else training
        scores[folds == fold] = forest.fit(points[training], targets[training]).predict(points[folds == fold])

    in_parallel(fit, range(folds.max() + 1))
    return scores


def _blend(members: list[Floats], targets: Floats, weights: Floats) -> Floats:
    """The non-negative mix of least squared error on the trusted rows."""
    trusted = weights > 0
    shares = nnls(np.column_stack([member[trusted].ravel() for member in members]), targets[trusted].ravel())[0]
    return np.tensordot(shares, members, axes=1)
