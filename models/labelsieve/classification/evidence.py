"""Each source of class probabilities, brought to one form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from labelsieve.arrays import Floats, Indexes
from labelsieve.cache import Cache
from labelsieve.classification.cut import Cut
from labelsieve.classification.signals import Source
from labelsieve.errors import InputError
from labelsieve.images.model import ImageModel
from labelsieve.images.scoring import score_images
from labelsieve.images.source import ImageSource
from labelsieve.inputs.classes import ClassLabels, name_of, read_classes, read_probabilities
from labelsieve.results import ClassValue, Notice, Skipped

_CLASSES_TO_LIST = 20


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """`given` is each row's position in `classes`, or -1 where it is skipped. `probabilities` has the other rows.

    `cut` is a trained model's stored one. Where the probabilities were learnt, `relearn` gives those for other labels.
    """

    classes: list[ClassValue]
    given: Indexes
    probabilities: Floats
    source: Source = field(default_factory=Source)
    cut: Cut | None = None
    relearn: Callable[[Indexes], Floats] | None = None
    skipped: list[Skipped]
    conflicts: list[list[int]] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    cached: bool = False
    model_hash: str | None = None


def from_probabilities(labels: ClassLabels, probabilities: Any, classes: Any) -> Evidence:
    matrix = read_probabilities(probabilities, labels.positions_in(labels.distinct()) >= 0)
    column_classes = read_classes(classes, matrix.shape[1], labels)
    given = labels.positions_in(column_classes)
    judged = given >= 0
    if not judged.any():
        raise InputError(
            "labels has no row whose class is in classes; spell both the same way, "
            "or use FilterRegression if the labels are measurements."
        )
    return Evidence(
        classes=labels.respell(column_classes),
        given=given,
        probabilities=matrix[judged],
        skipped=unusable_labels(labels, given, column_classes),
    )


def from_trained_model(labels: ClassLabels, sources: list[ImageSource], model: ImageModel, cache: Cache) -> Evidence:
    assert model.card.cut is not None
    given = labels.positions_in(model.card.classes)
    skipped = unusable_labels(labels, given, model.card.classes)
    labelled = np.flatnonzero(given >= 0)
    scores = score_images(model, [sources[row] for row in labelled], cache)
    for position, reason in scores.failures.items():
        given[labelled[position]] = -1
        skipped.append(Skipped(int(labelled[position]), reason))
    return Evidence(
        classes=labels.respell(model.card.classes),
        given=given,
        probabilities=scores.outputs.astype(np.float64),
        cut=model.card.cut,
        skipped=sorted(skipped, key=lambda row: row.index),
        cached=scores.cached,
        model_hash=model.hash,
    )


def unusable_labels(labels: ClassLabels, given: Indexes, classes: Sequence[ClassValue]) -> list[Skipped]:
    names = ", ".join(name_of(value)[:40] for value in classes[:_CLASSES_TO_LIST])
    more = f" and {len(classes) - _CLASSES_TO_LIST} more" if len(classes) > _CLASSES_TO_LIST else ""
    unknown = f"The label is not one of the model's classes: {names}{more}."
    return [
        Skipped(row, "The label is missing." if labels.values[row] is None else unknown)
        for row in np.flatnonzero(given < 0).tolist()
    ]
