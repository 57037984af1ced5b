"""Class labels, judged by class probabilities: the caller's, a trained model's, or cross-validated ones."""

import numpy as np

from labelsieve.api.requests import DetectRequest
from labelsieve.api.results import Detection, Result, SourceSummary
from labelsieve.arrays import Array, Mask
from labelsieve.context import Context
from labelsieve.data.class_labels import ClassLabels, read_class_labels
from labelsieve.data.dataset import Dataset
from labelsieve.data.keys import Keys
from labelsieve.decide.cuts import Cut
from labelsieve.decide.self_test import Planting
from labelsieve.errors import InputError
from labelsieve.limits import Limits
from labelsieve.tasks.classes.evidence import evidence_for
from labelsieve.tasks.classes.judgement import ClassJudgement
from labelsieve.tasks.classes.planting import class_planting
from labelsieve.tasks.classes.sources import summarise_sources
from labelsieve.tasks.task import Task


class ClassTask(Task[DetectRequest, ClassLabels, ClassJudgement, Detection]):
    own_predictions = "probabilities"

    @staticmethod
    def read_labels(request: DetectRequest, limits: Limits) -> ClassLabels:
        if request.classes is not None and request.probabilities is None:
            raise InputError("classes is set without probabilities, and only names their columns; leave it out.")
        return read_class_labels(request.labels, limits)

    def __init__(self, request: DetectRequest, dataset: Dataset[ClassLabels], context: Context) -> None:
        self._evidence = evidence_for(request, dataset, context)
        self.dataset = self._evidence.dataset
        self.labels = self.dataset.labels.positions_in(self._evidence.classes)[self.dataset.judged]

    def judge(self, labels: Array) -> ClassJudgement:
        return self._evidence.judge(labels)

    def planting(self, judgement: ClassJudgement) -> Planting:
        return class_planting(judgement, is_row_by_row=self._evidence.is_row_by_row)

    def sources(self, judgement: ClassJudgement, sources: Keys) -> list[SourceSummary]:
        return summarise_sources(judgement, self._evidence.classes, sources)

    def method(self, cut: Cut) -> str:
        return cut.name

    def result(self, shared: Result, judgement: ClassJudgement, flagged: Mask) -> Detection:
        verdicts, classes, spread = judgement.verdicts, self._evidence.classes, self.dataset.spread
        rows = np.flatnonzero(self.dataset.judged)
        return Detection(
            **vars(shared),
            flagged=spread(flagged),
            suggested=spread(np.array(classes, dtype=object)[verdicts.predicted]),
            likelihood=spread(verdicts.likelihood),
            classes=classes,
            confusion=verdicts.confusion(flagged),
            histogram=verdicts.histogram(),
            conflicts=[rows[members].tolist() for members in judgement.conflicts],
            tags=[],
            copies=[rows[members].tolist() for members in judgement.copies],
        )
