"""Numeric labels, judged by the method that the request names."""

from labelsieve.api.options import DEFAULT_METHOD
from labelsieve.api.requests import Answer, EstimateRequest, NumericRequest
from labelsieve.api.results import NoiseEstimate, RegressionFilter, Result, SourceSummary
from labelsieve.arrays import Array, Floats, Mask
from labelsieve.context import Context
from labelsieve.data.dataset import Dataset
from labelsieve.data.keys import Keys
from labelsieve.data.numeric_labels import NumericLabels, read_numeric_labels, read_predictions
from labelsieve.decide.cuts import Cut
from labelsieve.decide.self_test import Planting
from labelsieve.encoders.model import ImageModel
from labelsieve.errors import InputError
from labelsieve.learning.features import matrix_of
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.limits import Limits
from labelsieve.tasks.numbers.auto.method import FEWEST_ROWS_WITH_FEATURES
from labelsieve.tasks.numbers.method import Method, NumericJudgement, Rows
from labelsieve.tasks.numbers.methods import method_named
from labelsieve.tasks.numbers.planting import numeric_planting
from labelsieve.tasks.numbers.sources import summarise_sources
from labelsieve.tasks.numbers.votes import judge_votes
from labelsieve.tasks.task import Task


class NumericTask(Task[NumericRequest[Result], NumericLabels, NumericJudgement, Answer]):
    own_predictions = "predictions"

    @staticmethod
    def read_labels(request: NumericRequest[Result], limits: Limits) -> NumericLabels:
        _method_of(request)
        if request.items is not None and request.method != DEFAULT_METHOD:
            raise InputError("method is set beside items, which only auto can judge; leave it out.")
        if isinstance(request.model, ImageModel):
            request.model.require_backbone()
        return read_numeric_labels(request.labels, limits)

    def __init__(self, request: NumericRequest[Result], dataset: Dataset[NumericLabels], context: Context) -> None:
        self.dataset, self.labels = dataset, dataset.labels.values[dataset.judged]
        self._request, self._cache = request, context.cache
        if not len(self.labels):
            raise InputError("labels has 0 rows with a number; at least 1 is needed.")
        evidence: FeatureMatrix | Floats | None = None
        if request.predictions is not None:
            evidence = read_predictions(request.predictions, dataset.judged, context.limits)[dataset.distinct_rows]
        elif dataset.has_features:
            evidence = matrix_of(dataset)
        self._evidence = evidence

    def judge(self, labels: Array) -> NumericJudgement:
        if (items := self.dataset.judged_items) is None:
            return self._by_method(labels)
        can_learn = self._evidence is not None and len(items.names) >= FEWEST_ROWS_WITH_FEATURES
        return judge_votes(labels, items, self.dataset.judged_sources, self._by_method if can_learn else None)

    def _by_method(self, labels: Floats) -> NumericJudgement:
        assert self._evidence is not None
        is_time = self.dataset.labels.time_kind is not None
        rows = Rows(labels, self._evidence, self.dataset.distinct_groups, self._request.seed, is_time)
        return _method_of(self._request).judge(rows, self._cache)

    def sources(self, judgement: NumericJudgement, sources: Keys) -> list[SourceSummary]:
        return summarise_sources(self.labels, judgement, sources)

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
