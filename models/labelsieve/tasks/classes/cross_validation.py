"""Class probabilities that are learnt from the request's own features, each fold's from the others."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from labelsieve.api.results import ClassValue, Notice
from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.cache import cached_predictions
from labelsieve.learning.calendar import with_calendar
from labelsieve.learning.duplicates import copy_groups, merged_groups
from labelsieve.learning.folds import FOLDS
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.outliers import winsorised
from labelsieve.store import Cache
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


@dataclass(frozen=True)
class Predictions:
    """`copies` has a number for each row, which its copies share."""

    probabilities: Floats
    copies: Indexes
    source: Source
    cached: bool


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
        cohorts: Indexes | None = None,
    ) -> None:
        is_running = running_numbers(features, given)
        self._has_running_number = bool(is_running.any() and not is_running.all())
        if self._has_running_number:
            features = features.without(is_running)
        self._columns = int((~features.is_component).sum())
        self._features, self._classes, self._groups = with_calendar(features), classes, groups
        self._confirmed, self._seed, self._cache, self._cohorts = confirmed, int(seed), cache, cohorts

    def judge(self, given: Indexes) -> tuple[ClassJudgement, Floats]:
        """Also the probabilities."""
        predictions = self.predict(given)
        judgement = judge(predictions.probabilities, given, self._classes, predictions.source, cohorts=self._cohorts)
        copies = _sets_of(predictions.copies)
        conflicts = [rows for rows in copies if len(set(given[rows])) > 1]
        warnings = judgement.warnings + [_CONFLICTS] * bool(conflicts) + [_RUNNING_NUMBER] * self._has_running_number
        copies = copies if self._features.is_embedding or self._features.content else []  # rows repeat by chance
        found = replace(judgement, copies=copies, conflicts=conflicts, warnings=warnings, cached=predictions.cached)
        return found, predictions.probabilities

    def predict(self, given: Indexes) -> Predictions:
        inputs = "probe", *self._features.identity, given, len(self._classes), self._groups, self._confirmed, self._seed
        columns, cached = cached_predictions(self._cache, inputs, lambda: self._computed(given))
        # Labels that follow from an image or a text are someone's judgement, and seldom outcomes.
        source = Source("embeddings" if self._features.is_embedding or columns[0, 1] else "table", self._columns)
        return Predictions(columns[:, 2:], columns[:, 0].astype(np.intp), source, cached)

    def _computed(self, given: Indexes) -> Array:
        """For the cache, one array: each row's set of copies, whether the content decides, and the probabilities."""
        features = winsorised(self._features)
        copies = copy_groups(features, with_near_copies=True)
        groups, rows = merged_groups(self._groups, copies, FOLDS), len(given)
        probabilities, by_content = np.ones((rows, 1)), False
        if len(self._classes) > 1:
            probabilities, by_content = probe(features, given, len(self._classes), groups, self._seed, self._confirmed)
        return np.column_stack(
            [np.arange(rows) if copies is None else copies, np.full(rows, by_content), probabilities]
        )


def _sets_of(copies: Indexes) -> list[list[int]]:
    members = defaultdict(list)
    for row in np.flatnonzero(np.bincount(copies)[copies] > 1).tolist():
        members[copies[row]].append(row)
    return list(members.values())
