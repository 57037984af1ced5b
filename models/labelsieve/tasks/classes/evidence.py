"""Each source of class probabilities, brought to one form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from labelsieve.api.declaration import name_of
from labelsieve.api.requests import DetectRequest
from labelsieve.api.results import ClassValue, Notice, Skipped
from labelsieve.arrays import Floats, Indexes
from labelsieve.context import Context
from labelsieve.data.class_labels import ClassLabels, check_are_classes
from labelsieve.data.dataset import Dataset, read_marks
from labelsieve.data.probabilities import read_probabilities
from labelsieve.encoders.card import ModelCard
from labelsieve.encoders.model import ImageModel
from labelsieve.errors import InputError
from labelsieve.learning.features import groups_with_sources, matrix_of
from labelsieve.phrases import listed
from labelsieve.tasks.classes.cross_validation import CrossValidation
from labelsieve.tasks.classes.judgement import ClassJudgement, judge
from labelsieve.tasks.classes.reference import AgainstReference
from labelsieve.tasks.classes.signals import Source
from labelsieve.tasks.classes.stored_cut import judge_by_stored_cut
from labelsieve.tasks.classes.votes import ClassVotes, ItemModel

_CLASSES_TO_LIST = 20
_FEWEST_ROWS_TO_LEARN = 10
_ONLY_IMAGES = Notice("unused_features", "A trained model reads the images alone; a backbone would use the rest too.")


@dataclass(frozen=True)
class Evidence:
    """`dataset` also skips the labels that are not in `classes`. `judge` takes the other rows' positions in them."""

    dataset: Dataset[ClassLabels]
    classes: list[ClassValue]
    judge: Callable[[Indexes], ClassJudgement]
    is_row_by_row: bool = False


@dataclass(frozen=True)
class _Model:
    """Its `judge` takes a label for each of the dataset's distinct rows, and also gives their probabilities."""

    dataset: Dataset[ClassLabels]
    classes: list[ClassValue]
    judge: ItemModel | None
    is_row_by_row: bool = False


def evidence_for(request: DetectRequest, dataset: Dataset[ClassLabels], context: Context) -> Evidence:
    if request.probabilities is not None:
        model = _from_probabilities(request, dataset, context)
    elif isinstance(request.model, ImageModel) and not request.model.is_backbone:
        model = _from_trained_model(request.model.card, dataset, context)
    elif dataset.has_reference:
        model = _from_reference(request, dataset, context)
    else:
        model = _from_features(request, dataset, context)
    dataset, by_model = model.dataset, model.judge
    if dataset.judged_items is not None and dataset.judged.any():
        votes = ClassVotes(dataset.judged_items, dataset.judged_sources, len(model.classes), by_model)
        return Evidence(dataset, model.classes, votes.judge)
    assert by_model
    return Evidence(dataset, model.classes, lambda given: by_model(given)[0], model.is_row_by_row)


def _from_probabilities(request: DetectRequest, dataset: Dataset[ClassLabels], context: Context) -> _Model:
    labels = dataset.labels
    matrix, classes = read_probabilities(request.probabilities, request.classes, labels, dataset.judged, context.limits)
    dataset, classes = _within(dataset, classes), labels.respell(classes)
    if not dataset.judged.any():
        raise InputError(
            "labels has no row whose class is in classes; spell both the same way, "
            "or use FilterRegression if the labels are measurements."
        )
    probabilities = matrix if len(dataset.distinct_rows) == len(matrix) else matrix[dataset.distinct_rows]
    if dataset.items is not None:  # votes are weighed in double precision
        probabilities = probabilities.astype(np.float64)
    cohorts = _cohorts_of(dataset)
    return _Model(
        dataset, classes, lambda given: (judge(probabilities, given, classes, Source(), cohorts=cohorts), probabilities)
    )


def _from_trained_model(card: ModelCard, dataset: Dataset[ClassLabels], context: Context) -> _Model:
    cut, outputs, labels = card.cut, dataset.embeddings, dataset.labels
    assert cut and outputs
    dataset = _within(dataset, card.classes)
    matrix, _ = read_probabilities(outputs.values, card.classes, labels, dataset.judged, context.limits)
    probabilities = matrix[dataset.distinct_rows]
    unused = [_ONLY_IMAGES] * (dataset.features is not None or dataset.texts is not None)

    def by_stored_cut(given: Indexes) -> tuple[ClassJudgement, Floats]:
        judgement = judge_by_stored_cut(cut, probabilities, given)
        return replace(judgement, warnings=judgement.warnings + unused), probabilities

    return _Model(dataset, labels.respell(card.classes), by_stored_cut, is_row_by_row=True)


def _from_features(request: DetectRequest, dataset: Dataset[ClassLabels], context: Context) -> _Model:
    judged, rows = dataset.judged, dataset.distinct_rows
    can_learn = dataset.has_features and len(rows) >= _FEWEST_ROWS_TO_LEARN
    if not can_learn and (dataset.items is None or not len(rows)):
        raise InputError(
            f"labels has {judged.sum()} usable rows; at least {_FEWEST_ROWS_TO_LEARN} are needed to learn from."
        )
    labels = dataset.labels.take(judged)
    check_are_classes(labels, context.limits)
    classes = labels.distinct()
    if not can_learn:
        return _Model(dataset, classes, None)
    validation = CrossValidation(
        matrix_of(dataset),
        dataset.labels.positions_in(classes)[rows],
        classes,
        groups=groups_with_sources(dataset),
        confirmed=read_marks(request.confirmed, "confirmed", dataset.rows, context.limits)[rows],
        seed=request.seed,
        cache=context.cache,
        cohorts=_cohorts_of(dataset),
    )
    return _Model(dataset, classes, validation.judge)


def _from_reference(request: DetectRequest, dataset: Dataset[ClassLabels], context: Context) -> _Model:
    assert dataset.reference is not None
    known = dataset.labels.take(dataset.judged & dataset.reference)
    if len(known.values) < _FEWEST_ROWS_TO_LEARN:
        raise InputError(
            f"reference marks {len(known.values)} usable rows; at least {_FEWEST_ROWS_TO_LEARN} are needed."
        )
    check_are_classes(known, context.limits)
    dataset = _within(dataset, classes := known.distinct())
    if not dataset.has_reference:
        return _from_features(request, dataset, context)
    return _Model(dataset, classes, AgainstReference(dataset, classes, request.seed, context.cache).judge)


def _cohorts_of(dataset: Dataset[ClassLabels]) -> Indexes | None:
    if dataset.items is not None or (dataset.judged_sources is None and dataset.reference is None):
        return None
    return np.asarray(dataset.is_new + 2 * (dataset.judged_sources.codes if dataset.judged_sources else 0), np.intp)


def _within(dataset: Dataset[ClassLabels], classes: Sequence[ClassValue]) -> Dataset[ClassLabels]:
    names = listed([name_of(value)[:40] for value in classes], _CLASSES_TO_LIST)
    reason = f"The label is not one of the model's classes: {names}."
    unknown = np.flatnonzero(dataset.labels.positions_in(classes) < 0).tolist()
    return dataset.skipping(Skipped(row, reason) for row in unknown)
