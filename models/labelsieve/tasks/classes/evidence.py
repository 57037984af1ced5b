"""Each source of class probabilities, brought to one form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from labelsieve.api.declaration import name_of
from labelsieve.api.requests import DetectRequest
from labelsieve.api.results import ClassValue, Skipped
from labelsieve.arrays import Indexes
from labelsieve.context import Context
from labelsieve.data.class_labels import ClassLabels, check_are_classes
from labelsieve.data.dataset import Dataset, read_marks
from labelsieve.data.probabilities import read_probabilities
from labelsieve.encoders.card import ModelCard
from labelsieve.errors import InputError
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.tasks.classes.cross_validation import CrossValidation
from labelsieve.tasks.classes.judgement import ClassJudgement, judge
from labelsieve.tasks.classes.signals import Source
from labelsieve.tasks.classes.stored_cut import judge_by_stored_cut

_CLASSES_TO_LIST = 20
_FEWEST_ROWS_TO_LEARN = 10


@dataclass(frozen=True)
class Evidence:
    """`dataset` also skips the labels that are not in `classes`. `judge` takes the other rows' positions in them."""

    dataset: Dataset[ClassLabels]
    classes: list[ClassValue]
    judge: Callable[[Indexes], ClassJudgement]
    is_row_by_row: bool = False


def evidence_for(request: DetectRequest, dataset: Dataset[ClassLabels], context: Context) -> Evidence:
    if request.probabilities is not None:
        return _from_probabilities(request, dataset, context)
    if request.model is not None and not request.model.is_backbone:
        return _from_trained_model(request.model.card, dataset, context)
    return _from_features(request, dataset, context)


def _from_probabilities(request: DetectRequest, dataset: Dataset[ClassLabels], context: Context) -> Evidence:
    labels = dataset.labels
    matrix, classes = read_probabilities(request.probabilities, request.classes, labels, dataset.judged, context.limits)
    dataset, classes = _within(dataset, classes), labels.respell(classes)
    if not dataset.judged.any():
        raise InputError(
            "labels has no row whose class is in classes; spell both the same way, "
            "or use FilterRegression if the labels are measurements."
        )
    probabilities = matrix[dataset.judged] if dataset.skipped else matrix
    return Evidence(dataset, classes, lambda given: judge(probabilities, given, classes, Source()))


def _from_trained_model(card: ModelCard, dataset: Dataset[ClassLabels], context: Context) -> Evidence:
    cut, outputs, labels = card.cut, dataset.embeddings, dataset.labels
    assert cut and outputs
    dataset = _within(dataset, card.classes)
    matrix, _ = read_probabilities(outputs.values, card.classes, labels, dataset.judged, context.limits)
    probabilities = matrix[dataset.judged]
    return Evidence(
        dataset, labels.respell(card.classes), lambda given: judge_by_stored_cut(cut, probabilities, given), True
    )


def _from_features(request: DetectRequest, dataset: Dataset[ClassLabels], context: Context) -> Evidence:
    judged = dataset.judged
    if judged.sum() < _FEWEST_ROWS_TO_LEARN:
        raise InputError(
            f"labels has {judged.sum()} usable rows; at least {_FEWEST_ROWS_TO_LEARN} are needed to learn from."
        )
    labels = dataset.labels.take(judged)
    check_are_classes(labels, context.limits)
    classes = labels.distinct()
    validation = CrossValidation(
        FeatureMatrix.of(dataset.features).take(judged),
        labels.positions_in(classes),
        classes,
        groups=dataset.judged_groups,
        confirmed=read_marks(request.confirmed, "confirmed", dataset.rows, context.limits)[judged],
        seed=request.seed,
        cache=context.cache,
    )
    return Evidence(dataset, classes, validation.judge)


def _within(dataset: Dataset[ClassLabels], classes: Sequence[ClassValue]) -> Dataset[ClassLabels]:
    names = ", ".join(name_of(value)[:40] for value in classes[:_CLASSES_TO_LIST])
    more = f" and {len(classes) - _CLASSES_TO_LIST} more" if len(classes) > _CLASSES_TO_LIST else ""
    reason = f"The label is not one of the model's classes: {names}{more}."
    unknown = np.flatnonzero(dataset.labels.positions_in(classes) < 0).tolist()
    return dataset.skipping(Skipped(row, reason) for row in unknown)
