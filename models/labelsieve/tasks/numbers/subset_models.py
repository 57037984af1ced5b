"""The K models of LDNF and CDF: each is fitted on one part of the rows alone, and predicts them all."""

import numpy as np

from labelsieve.arrays import Floats
from labelsieve.cache import cached_predictions
from labelsieve.learning.encoding import unit_scaled
from labelsieve.learning.folds import assign_folds
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.neighbours.exact import Neighbours
from labelsieve.store import Cache
from labelsieve.tasks.numbers.method import Rows

PARTS = 5
NEIGHBOURS = 3


def subset_predictions(rows: Rows, cache: Cache) -> tuple[Floats, bool]:
    """Rows by K predictions, and whether they came from the cache. The caller's own pass through."""
    table = rows.evidence
    if not isinstance(table, FeatureMatrix):
        return table, False
    rows.require(PARTS * NEIGHBOURS)
    return cached_predictions(cache, rows.inputs_of("subset models"), lambda: _predict(table, rows))


def _predict(table: FeatureMatrix, rows: Rows) -> Floats:
    part_of_row = assign_folds(len(rows.labels), PARTS, rows.seed, rows.groups)
    parts = [np.flatnonzero(part_of_row == part) for part in range(PARTS)]
    around = (rows.labels[nearest] for nearest in Neighbours(unit_scaled(table)).in_each(parts, NEIGHBOURS))
    # Averaging differences keeps the mean of equal labels exact.
    return np.column_stack([labels[:, 0] + (labels - labels[:, :1]).mean(axis=1) for labels in around])
