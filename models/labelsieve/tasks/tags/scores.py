"""Each tag's score from a row's features, by kernel ridge regression on other rows."""

from collections.abc import Callable
from functools import partial

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.learning import kernel_ridge
from labelsieve.learning.content import Content
from labelsieve.learning.duplicates import copy_groups, merged_groups
from labelsieve.learning.encoding import standardised
from labelsieve.learning.folds import FOLDS, assign_folds, renumbered
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.nystrom import Nystrom
from labelsieve.learning.outliers import winsorised
from labelsieve.learning.ridge import Ridge
from labelsieve.randomness import generator

_LANDMARKS, _ROWS_AT_ONCE = 500, 100_000


def scorer_for(table: FeatureMatrix, groups: Indexes | None) -> Callable[[Floats], Floats]:
    """From the tags to their scores. A table's columns count as one more embedding."""
    groups = merged_groups(groups, copy_groups(table, with_near_copies=False), FOLDS)
    content, rows = table.content or Content(None, []), len(table.values)
    if not table.is_component.all():
        columns = Content.of(None, [standardised(winsorised(table.without(table.is_component)))])
        content = Content(content.ngrams, [*content.vectors, *columns.vectors])
    has_folds = groups is None or len(np.unique(groups)) >= FOLDS
    # For a plain table, landmarks among all rows find as much as the exact kernel does in blocks, and far sooner.
    if rows > kernel_ridge.MOST_ROWS_IN_A_BLOCK and has_folds and not (table.content or table.is_embedding):
        return partial(_by_landmarks, content.vectors[0], assign_folds(rows, FOLDS, 0, groups))
    return partial(kernel_ridge.KernelRidge(content, groups).predict, is_trusted=np.ones(rows, dtype=bool))


def _by_landmarks(points: Array, folds: Indexes, targets: Floats) -> Floats:
    order, scores = generator(0, "tags").permutation(len(points)), np.empty(targets.shape)
    kernel = Nystrom(points[order[:_LANDMARKS]], sharpness=1.0)
    for part in np.array_split(order, -(-len(order) // _ROWS_AT_ONCE)):
        loss = partial(_squared_error, targets[part])
        columns, own_folds = kernel.columns(points[part]), renumbered(folds[part])
        ridge = Ridge(columns, targets[part], np.ones(len(part)), own_folds, kernel_ridge.PENALTIES, loss)
        scores[part] = ridge.predictions
    return scores


def _squared_error(targets: Floats, predictions: Floats, rows: Indexes) -> float:
    return float(np.square(predictions - targets[rows]).sum())
