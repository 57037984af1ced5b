"""Numeric labels, judged by the method that the request names."""

from functools import partial

from labelsieve.api.options import DEFAULT_METHOD
from labelsieve.api.requests import Answer, EstimateRequest, NumericRequest
from labelsieve.api.results import NoiseEstimate, RegressionFilter, Result, SourceSummary
from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.context import Context
from labelsieve.data.dataset import Dataset
from labelsieve.data.keys import Keys
from labelsieve.data.numeric_labels import NumericLabels, read_numeric_labels, read_predictions
from labelsieve.decide.cuts import Cut
from labelsieve.decide.self_test import Planting
from labelsieve.encoders.model import ImageModel
from labelsieve.errors import InputError
from labelsieve.learning.features import Referenced, columns_of, groups_with_sources, matrix_of
from labelsieve.learning.folds import FOLDS
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.limits import Limits
from labelsieve.tasks.numbers.auto.method import FEWEST_ROWS_WITH_FEATURES
from labelsieve.tasks.numbers.method import Method, NumericJudgement, Rows
from labelsieve.tasks.numbers.methods import method_named
from labelsieve.tasks.numbers.planting import numeric_planting
from labelsieve.tasks.numbers.source_effects import with_source_effects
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
        self._referenced = None
        if request.predictions is not None:
            evidence = read_predictions(request.predictions, dataset.judged, context.limits)[dataset.distinct_rows]
        elif dataset.has_reference and request.method == DEFAULT_METHOD:
            if (known := (~dataset.is_new).sum()) < FEWEST_ROWS_WITH_FEATURES:
                raise InputError(
                    f"reference marks {known} usable rows; at least {FEWEST_ROWS_WITH_FEATURES} are needed."
                )
            self._referenced, evidence = Referenced.of(dataset), columns_of(dataset)
        elif dataset.has_features:
            evidence = matrix_of(dataset)
        self._evidence = evidence

    def judge(self, labels: Array) -> NumericJudgement:
        items, sources, groups = self.dataset.judged_items, self.dataset.judged_sources, self.dataset.distinct_groups
        if items is not None:
            can_learn = self._evidence is not None and len(items.names) >= FEWEST_ROWS_WITH_FEATURES
            return judge_votes(labels, items, sources, partial(self._by_method, groups) if can_learn else None)
        if sources is None or self._referenced or self._request.method != DEFAULT_METHOD:
            return self._by_method(groups, labels)
        # Among a few sources, a bad one would be too large a part of what the others are learnt from.
        by_other_sources, are_many = (
            partial(self._by_method, groups_with_sources(self.dataset)),
            len(sources.names) >= FOLDS,
        )
        first = by_other_sources(labels) if are_many else self._by_method(groups, labels)
        assert first.forecast is not None
        found = with_source_effects(labels, sources, first.forecast, by_other_sources)
        return found or (first if are_many else by_other_sources(labels))

    def _by_method(self, groups: Indexes | None, labels: Floats) -> NumericJudgement:
        assert self._evidence is not None
        is_time = self.dataset.labels.time_kind is not None
        rows = Rows(labels, self._evidence, groups, self._request.seed, is_time, self._referenced)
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
