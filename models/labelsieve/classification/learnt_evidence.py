"""Evidence that is learnt from the request itself: from its features, or from its images' embeddings."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelsieve.arrays import Array, Indexes, Mask
from labelsieve.cache import Cache, key_of, remembered
from labelsieve.classification.evidence import Evidence, unusable_labels
from labelsieve.classification.probe import probe
from labelsieve.classification.screening import running_numbers
from labelsieve.classification.signals import Source
from labelsieve.errors import InputError
from labelsieve.images.embedding import embed_images
from labelsieve.images.model import ImageModel
from labelsieve.images.source import ImageSource
from labelsieve.inputs.classes import ClassLabels, check_are_classes
from labelsieve.inputs.table import read_groups, read_table
from labelsieve.learning.calendar import with_calendar
from labelsieve.learning.duplicates import copy_groups, together
from labelsieve.learning.folds import FOLDS, assign_folds
from labelsieve.learning.outliers import winsorised
from labelsieve.results import Notice, with_reasons

FEWEST_ROWS = 10
_CONFLICTS = Notice(
    "conflicting_copies", "Some rows are copies of each other, or nearly, and yet have different labels."
)
_RUNNING_NUMBER = Notice(
    "running_number", "A column counts the rows in the order of their labels. It would vouch for them, so it is unused."
)


@dataclass(frozen=True)
class Learning:
    groups: Any
    confirmed: Mask | None
    seed: int
    cache: Cache


def from_features(labels: ClassLabels, features: Any, learning: Learning) -> Evidence:
    classes = labels.distinct()
    given = labels.positions_in(classes)
    judged = given >= 0
    table = read_table(features, len(given)).take(judged)
    groups = None if learning.groups is None else read_groups(learning.groups, len(given))[judged]
    confirmed = (np.zeros(len(given), dtype=bool) if learning.confirmed is None else learning.confirmed)[judged]
    if judged.sum() < FEWEST_ROWS:
        raise InputError(f"labels has {judged.sum()} usable rows; at least {FEWEST_ROWS} are needed to learn from.")
    check_are_classes(labels)

    is_running = running_numbers(table, given[judged])
    if has_running_number := is_running.any() and not is_running.all():
        table = table.without(is_running)
    source = Source("embeddings" if table.is_embedding else "table", table.values.shape[1])
    table = with_calendar(table)

    def predict(positions: Indexes) -> Array:
        """Each row's set of copies, and then its probabilities."""
        screened = winsorised(table)
        copies = copy_groups(screened, with_near_copies=True)
        folds = assign_folds(len(table.values), FOLDS, learning.seed, together(groups, copies, FOLDS))
        probabilities = np.ones((len(folds), 1))
        if len(classes) > 1:
            probabilities = probe(screened, positions, len(classes), folds, learning.seed, confirmed)
        return np.column_stack([np.arange(len(folds)) if copies is None else copies, probabilities])

    def learnt(positions: Indexes) -> tuple[Array, bool]:
        key = key_of(
            "probe", table.values, table.is_category, positions, len(classes), groups, confirmed, int(learning.seed)
        )
        return remembered(learning.cache, key, lambda: predict(positions))

    predictions, cached = learnt(given[judged])
    conflicts = _conflicts(predictions[:, 0].astype(np.intp), given, np.flatnonzero(judged))
    return Evidence(
        classes=classes,
        given=given,
        probabilities=predictions[:, 1:],
        source=source,
        relearn=lambda positions: learnt(positions)[0][:, 1:],
        skipped=unusable_labels(labels, given, classes),
        conflicts=conflicts,
        warnings=[_CONFLICTS] * bool(conflicts) + [_RUNNING_NUMBER] * bool(has_running_number),
        cached=cached,
    )


def from_backbone(labels: ClassLabels, sources: list[ImageSource], model: ImageModel, learning: Learning) -> Evidence:
    embeddings = embed_images(sources, model, cache=learning.cache)
    unread = {row.index for row in embeddings.skipped}
    readable = ClassLabels([None if row in unread else label for row, label in enumerate(labels.values)])
    evidence = from_features(readable, embeddings.values, learning)
    skipped = with_reasons(evidence.skipped, embeddings.skipped)
    return replace(evidence, skipped=skipped, cached=evidence.cached and embeddings.cached, model_hash=model.hash)


def _conflicts(copies: Indexes, given: Indexes, rows: Indexes) -> list[list[int]]:
    members = defaultdict(list)
    is_copy = np.bincount(copies)[copies] > 1
    for group, row in zip(copies[is_copy].tolist(), rows[is_copy].tolist(), strict=True):
        members[group].append(row)
    return [group for group in members.values() if len(set(given[group])) > 1]
