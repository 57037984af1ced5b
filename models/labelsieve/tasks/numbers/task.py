"""Numeric labels, judged by the method that the request names."""

from dataclasses import replace

from labelsieve.api.requests import Answer, EstimateRequest, NumericRequest
from labelsieve.api.results import NoiseEstimate, RegressionFilter, Result
from labelsieve.arrays import Array, Mask
from labelsieve.context import Context
from labelsieve.data.dataset import Dataset
from labelsieve.data.numeric_labels import NumericLabels, read_numeric_labels, read_predictions
from labelsieve.decide.cuts import Cut
from labelsieve.decide.self_test import Planting
from labelsieve.encoders.model import ImageModel
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.limits import Limits
from labelsieve.tasks.numbers.method import Method, NumericJudgement, Rows
from labelsieve.tasks.numbers.methods import method_named
from labelsieve.tasks.numbers.planting import numeric_planting
from labelsieve.tasks.task import Task


class NumericTask(Task[NumericRequest[Result], NumericLabels, NumericJudgement, Answer]):
    evidence = ("features", "predictions", "images")

    @staticmethod
    def read_labels(request: NumericRequest[Result], limits: Limits) -> NumericLabels:
        _method_of(request)
        if isinstance(request.model, ImageModel):
            request.model.require_backbone()
        return read_numeric_labels(request.labels, limits)

    def __init__(self, request: NumericRequest[Result], dataset: Dataset[NumericLabels], context: Context) -> None:
        self.dataset, self.labels = dataset, dataset.labels.values[dataset.judged]
        self._request, self._cache = request, context.cache
        evidence = (
            read_predictions(request.predictions, dataset.judged, context.limits)
            if dataset.features is None
            else FeatureMatrix.of(dataset.features).take(dataset.judged)
        )
        is_time = dataset.labels.time_kind is not None
        self.rows = Rows(self.labels, evidence, dataset.judged_groups, request.seed, is_time)
        self.rows.require(1)

    def judge(self, labels: Array) -> NumericJudgement:
        return _method_of(self._request).judge(replace(self.rows, labels=labels), self._cache)

    def planting(self, judgement: NumericJudgement) -> Planting:
        return numeric_planting(self.labels, judgement)

    def method(self, cut: Cut) -> str:
        return self._request.method

    def _estimate(self, shared: Result, judgement: NumericJudgement) -> NoiseEstimate:
        spread = self.dataset.spread
        return NoiseEstimate(
            **vars(shared),
            suggested=spread(judgement.suggested),
            lower=spread(judgement.lower),
            upper=spread(judgement.upper),
            noise=spread(judgement.noise),
            slip=spread(judgement.slips),
        )


class EstimateTask(NumericTask[NoiseEstimate]):
    def result(self, shared: Result, judgement: NumericJudgement, flagged: Mask) -> NoiseEstimate:
        return self._estimate(shared, judgement)


class FilterTask(NumericTask[RegressionFilter]):
    def result(self, shared: Result, judgement: NumericJudgement, flagged: Mask) -> RegressionFilter:
        keep = ~self.dataset.spread(flagged)
        return RegressionFilter(**vars(self._estimate(shared, judgement)), keep=keep, keep_ratio=float(keep.mean()))


def _method_of(request: NumericRequest[Result]) -> Method:
    return method_named(request.method, request.parameters, must_estimate=isinstance(request, EstimateRequest))
