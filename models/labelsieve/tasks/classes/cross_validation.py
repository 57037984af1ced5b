"""Class probabilities that are learnt from the request's own features, each fold's from the others."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from labelsieve.api.results import ClassValue, Notice
from labelsieve.arrays import Array, Indexes, Mask
from labelsieve.cache import Cache, cached_predictions
from labelsieve.learning.calendar import with_calendar
from labelsieve.learning.duplicates import copy_groups, merged_groups
from labelsieve.learning.folds import FOLDS, assign_folds
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.outliers import winsorised
from labelsieve.tasks.classes.judgement import ClassJudgement, judge
from labelsieve.tasks.classes.probe import probe
from labelsieve.tasks.classes.screening import running_numbers
from labelsieve.tasks.classes.signals import Source

_CONFLICTS = Notice(
    "conflicting_copies", "Some rows are copies of each other, or nearly, and yet have different labels."
)
_RUNNING_NUMBER = Notice(
    "running_number", "A column counts the rows in the order of their labels. It would vouch for them, so it is unused."
)


class CrossValidation:
    def __init__(
        self,
        features: FeatureMatrix,
        given: Indexes,
        classes: list[ClassValue],
        *,
        groups: Indexes | None,
        confirmed: Mask,
        seed: int,
        cache: Cache,
    ) -> None:
        is_running = running_numbers(features, given)
        self._has_running_number = bool(is_running.any() and not is_running.all())
        if self._has_running_number:
            features = features.without(is_running)
        self.source = Source("embeddings" if features.is_embedding else "table", features.values.shape[1])
        self._features, self._classes, self._groups = with_calendar(features), classes, groups
        self._confirmed, self._seed, self._cache = confirmed, int(seed), cache

    def judge(self, given: Indexes) -> ClassJudgement:
        inputs = "probe", *self._features.identity, given, len(self._classes), self._groups, self._confirmed, self._seed
        predictions, cached = cached_predictions(self._cache, inputs, lambda: self.predict(given))
        judgement = judge(predictions[:, 1:], given, self._classes, self.source)
        copies = _sets_of(predictions[:, 0].astype(np.intp))
        conflicts = [rows for rows in copies if len(set(given[rows])) > 1]
        warnings = judgement.warnings + [_CONFLICTS] * bool(conflicts) + [_RUNNING_NUMBER] * self._has_running_number
        copies = copies if self._features.is_embedding else []  # a table's rows repeat by chance
        return replace(judgement, copies=copies, conflicts=conflicts, warnings=warnings, cached=cached)

    def predict(self, given: Indexes) -> Array:
        """Each row's set of copies, and then its probabilities: one array, for the cache."""
        features = winsorised(self._features)
        copies = copy_groups(features, with_near_copies=True)
        folds = assign_folds(len(given), FOLDS, self._seed, merged_groups(self._groups, copies, FOLDS))
        probabilities = np.ones((len(folds), 1))
        if len(self._classes) > 1:
            probabilities = probe(features, given, len(self._classes), folds, self._seed, self._confirmed)
        return np.column_stack([np.arange(len(folds)) if copies is None else copies, probabilities])


def _sets_of(copies: Indexes) -> list[list[int]]:
    members = defaultdict(list)
    for row in np.flatnonzero(np.bincount(copies)[copies] > 1).tolist():
        members[copies[row]].append(row)
    return list(members.values())
