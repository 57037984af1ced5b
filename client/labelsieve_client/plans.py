"""Each operation as a plan: a generator that yields calls to make at once, and is sent their responses or errors.

The blocking and the asyncio client run the same plans, and differ only in how they wait.
"""

import itertools
import re
from collections.abc import Generator, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import grpc
import numpy as np
from google.protobuf.message import Message

from labelsieve_client import image_chunks, unpacking
from labelsieve_client.errors import InvalidInputError, LabelSieveError
from labelsieve_client.packing import as_array, as_value, features_field, rows_field
from labelsieve_client.results import Detection, Embeddings, NoiseEstimate, RegressionFilter
from labelsieve_client.v1 import labelsieve_pb2 as pb

Answer = TypeVar("Answer")
Plan = Generator[list[tuple[str, Message]], Any, Answer]

_CALLS_AT_ONCE = 4


def estimate_noise(
    features: Any = None,
    labels: Any = None,
    *,
    predictions: Any = None,
    method: str | None = None,
    seed: int = 0,
    groups: Any = None,
    parameters: Mapping[str, float] | None = None,
    self_test: bool = False,
) -> Plan[NoiseEstimate]:
    """Estimates the error in each numeric label, from `features` or from your own out-of-sample `predictions`."""
    rows = _rows(features, labels=labels, predictions=predictions, groups=groups)
    request = _request(
        pb.EstimateNoiseRequest, rows, method=method, seed=seed, parameters=parameters, self_test=self_test
    )
    return unpacking.noise_estimate((yield from _call("EstimateNoise", request)))


def filter_regression(
    features: Any = None,
    labels: Any = None,
    *,
    predictions: Any = None,
    method: str | None = None,
    seed: int = 0,
    groups: Any = None,
    parameters: Mapping[str, float] | None = None,
    self_test: bool = False,
    false_discovery_rate: float | None = None,
    top_k: int | None = None,
) -> Plan[RegressionFilter]:
    """Estimates as `estimate_noise` does, and says which rows to keep."""
    rows = _rows(features, labels=labels, predictions=predictions, groups=groups)
    request = _request(
        pb.FilterRegressionRequest,
        rows,
        method=method,
        seed=seed,
        parameters=parameters,
        self_test=self_test,
        false_discovery_rate=false_discovery_rate,
        top_k=top_k,
    )
    return unpacking.regression_filter((yield from _call("FilterRegression", request)))


def detect_label_noise(
    labels: Any = None,
    *,
    images: Iterable[Any] | None = None,
    model: str | None = None,
    probabilities: Any = None,
    classes: Any = None,
    features: Any = None,
    groups: Any = None,
    threshold: float | None = None,
    false_discovery_rate: float | None = None,
    top_k: int | None = None,
    self_test: bool = False,
    seed: int = 0,
) -> Plan[Detection]:
    """Finds wrong class labels, from `images` (file contents or paths) and a `model`, `probabilities` or `features`."""
    rows = _rows(features, probabilities=probabilities)
    if classes is not None:
        rows["classes"] = [as_value(value) for value in as_array(classes, "classes")]
    options: dict[str, Any] = {"threshold": threshold, "false_discovery_rate": false_discovery_rate, "top_k": top_k}
    options |= {"self_test": self_test, "seed": seed}
    if images is None:
        rows |= _rows(None, labels=labels, groups=groups)
        request = _request(pb.DetectLabelNoiseRequest, rows, model=model, **options)
        return unpacking.detection((yield from _call("DetectLabelNoise", request)))

    images, labels = _listed(images), as_array([] if labels is None else labels, "labels")
    if len(images) != len(labels):
        raise InvalidInputError(
            f"images has {len(images)} rows and labels has {len(labels)}, so row {min(len(images), len(labels))} "
            "has no partner; send lists of the same length."
        )
    request = _request(pb.DetectLabelNoiseRequest, rows, model=model, **options)
    # These two cuts are made over the whole set, so the parts are asked to flag nothing. A bad value goes as it is.
    if request.top_k > 0:
        request.top_k = 0
    if 0 < request.false_discovery_rate <= 1:
        request.false_discovery_rate = 0
    parts = yield from _send_in_parts(request, images, labels)
    if not parts[0].HasField("embeddings"):
        whole = image_chunks.merge([unpacking.detection(part) for part in parts])
        return image_chunks.cut(whole, labels.ravel(), false_discovery_rate, top_k)

    # A backbone's classifier learns from the whole set, so the embeddings go back in one call.
    embedded = image_chunks.merge_embeddings([unpacking.embeddings(part) for part in parts])
    reasons = {row.index: row for row in embedded.skipped}
    labels = labels.astype(object)
    labels[list(reasons)] = None
    result = yield from detect_label_noise(labels, features=embedded.values, groups=groups, **options)
    return replace(
        result,
        skipped=[reasons.get(row.index, row) for row in result.skipped],
        cached=result.cached and embedded.cached,
        provenance=replace(result.provenance, model_hash=embedded.model_hash),
    )


def embed_images(images: Iterable[Any], model: str) -> Plan[Embeddings]:
    """Images as features for any of the operations, through a backbone in the service's model folder."""
    images = _listed(images)
    parts = yield from _send_in_parts(pb.DetectLabelNoiseRequest(model=model), images, np.full(len(images), np.nan))
    if not parts[0].HasField("embeddings"):
        raise InvalidInputError("model is a trained classifier; use a backbone, as from `labelsieve export-backbone`.")
    return image_chunks.merge_embeddings([unpacking.embeddings(part) for part in parts])


def _call(rpc: str, request: Message) -> Plan[Any]:
    [outcome] = yield [(rpc, request)]
    if isinstance(outcome, LabelSieveError):
        raise outcome
    return outcome


def _send_in_parts(options: Message, images: list[Any], labels: Any) -> Plan[list[pb.DetectLabelNoiseResponse]]:
    responses, start = [], 0
    chunks = image_chunks.chunks_of(images)
    while wave := list(itertools.islice(chunks, _CALLS_AT_ONCE)):
        starts, calls = [], list[tuple[str, Message]]()
        for chunk in wave:
            part_labels = rows_field("labels", labels[start : start + len(chunk)])
            request = pb.DetectLabelNoiseRequest(images=chunk, is_part=True, **part_labels)
            request.MergeFromString(options.SerializeToString())
            calls.append(("DetectLabelNoise", request))
            starts.append(start)
            start += len(chunk)
        for first_row, outcome in zip(starts, (yield calls), strict=True):
            if isinstance(outcome, LabelSieveError):
                raise type(outcome)(_with_rows_shifted(str(outcome), first_row), outcome.code)
            responses.append(outcome)
    if len({response.provenance.model_hash for response in responses}) > 1:
        raise LabelSieveError("The model was replaced during the call; call again.", grpc.StatusCode.ABORTED)
    return responses


def _listed(images: Iterable[Any]) -> list[Any]:
    if isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise InvalidInputError("images is not a list; send one image file for each row.")
    return list(images)


def _with_rows_shifted(message: str, start: int) -> str:
    return re.sub(r"(?<=^labels\[)\d+", lambda row: str(int(row[0]) + start), message)


def _rows(features: Any, **others: Any) -> dict[str, Any]:
    fields = features_field(features)
    for name, values in others.items():
        fields |= rows_field(name, values)
    return fields


def _request(kind: type[Message], rows: dict[str, Any], **options: Any) -> Any:
    request = kind(**rows)
    for name, value in options.items():
        try:
            request.MergeFrom(kind(**{name: value}))
        except (TypeError, ValueError, AttributeError, OverflowError):
            raise InvalidInputError(f"{name} is not usable; check its type and range.") from None
    return request
