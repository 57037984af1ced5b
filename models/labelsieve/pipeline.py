"""The one way from a request to its result: read, encode, judge, cut, explain."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ParamSpec

from labelsieve.api.requests import Answer, DetectRequest, EstimateRequest, FilterRequest, Request
from labelsieve.api.results import Notice, Provenance, Result
from labelsieve.api.tables import origin_of
from labelsieve.arrays import Array
from labelsieve.context import PLAIN_CONTEXT, Context
from labelsieve.data.dataset import Dataset, read_dataset
from labelsieve.data.options import check_whole
from labelsieve.data.tag_labels import are_tags
from labelsieve.decide.cuts import Cut
from labelsieve.decide.self_test import run_self_test
from labelsieve.encoders.inputs import with_inputs_encoded
from labelsieve.explain.bad_sources import bad_source_notices
from labelsieve.explain.label_copies import copy_notices, label_copies
from labelsieve.explain.reasons import explanations
from labelsieve.limits import Limits
from labelsieve.parts import keeping_parts_in
from labelsieve.progress import reporting_to, stage
from labelsieve.tasks.classes.task import ClassTask
from labelsieve.tasks.numbers.task import EstimateTask, FilterTask
from labelsieve.tasks.tags.task import TagTask
from labelsieve.tasks.task import Task
from labelsieve.version import __version__

Arguments = ParamSpec("Arguments")

TASKS: dict[type, type[Task[Any, Any, Any, Any]]] = {
    EstimateRequest: EstimateTask,
    FilterRequest: FilterTask,
    DetectRequest: ClassTask,
}


def run(request: Request[Answer], context: Context = PLAIN_CONTEXT) -> Answer:
    with reporting_to(context.progress), keeping_parts_in(context.parts):
        return _run(request, context)


def _run(request: Request[Answer], context: Context) -> Answer:
    kind = _task_for(request, context.limits)
    check_whole("seed", request.seed)
    cut = Cut.of(request)
    dataset = read_dataset(request, kind.read_labels(request, context.limits), kind.own_predictions, context.limits)
    task = kind(request, with_inputs_encoded(dataset, request, context), context)

    judgement, dataset = task.judge(task.labels), task.dataset
    is_new = dataset.is_new
    flagged = cut.flags(judgement, is_new)
    embeddings = list(filter(None, (dataset.embeddings, dataset.text_embeddings)))
    sources = [] if dataset.judged_sources is None else task.sources(judgement, dataset.judged_sources)
    model_hash = next((one.model_hash for one in embeddings), None)
    shared = Result(
        score=dataset.spread(judgement.score * is_new),
        probability=None if judgement.probability is None else dataset.spread(judgement.probability * is_new),
        doubtful=dataset.spread(flagged if judgement.doubtful is None else flagged | (judgement.doubtful & is_new)),
        noise_rate=judgement.noise_rate(is_new),
        skipped=dataset.skipped,
        warnings=judgement.warnings + _about_columns(dataset, task.labels),
        sources=sorted(sources, key=lambda source: source.skill),
        explanations=[],
        cached=judgement.cached and (dataset.has_reference or all(one.cached for one in embeddings)),
        provenance=Provenance(task.method(cut), int(request.seed), model_hash, __version__),
        self_test=None,
    )
    if request.self_test:
        shared = replace(
            shared, self_test=run_self_test(task.planting(judgement), task.judge, cut, is_new, request.seed)
        )
    result = task.result(shared, judgement, flagged)
    if request.explain:
        with stage("Explaining", 1):
            shown = result.doubtful | (context.also_explain(result) if context.also_explain else False)
            found = explanations(dataset, replace(result, doubtful=shown), request.seed)
            result = replace(result, explanations=found)
    result.with_origin(origin_of(request))
    return result


def _about_columns(dataset: Dataset[Any], labels: Array) -> list[Notice]:
    if dataset.features is None or dataset.items is not None or labels.ndim > 1 or not len(labels):
        return []
    notices = copy_notices(label_copies(dataset.features, dataset.distinct_rows, labels))
    return notices + ([] if dataset.sources else bad_source_notices(dataset, labels))


def _task_for(request: Request[Answer], limits: Limits) -> type[Task[Any, Any, Any, Answer]]:
    kind = TASKS[type(request)]
    return TagTask if kind is ClassTask and are_tags(request.labels, limits) else kind  # type: ignore[return-value]


def _operation(request: Callable[Arguments, Request[Answer]]) -> Callable[Arguments, Answer]:
    def operation(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        return run(request(*args, **kwargs))

    operation.__doc__ = request.__doc__
    operation.__signature__ = inspect.signature(request).replace(return_annotation=inspect.Signature.empty)  # type: ignore[attr-defined]
    return operation


estimate_noise = _operation(EstimateRequest)
filter_regression = _operation(FilterRequest)
detect_label_noise = _operation(DetectRequest)
