"""Each operation as a plan: a generator that yields calls and is sent their responses.

The blocking and the asyncio client run the same plans, and differ only in how they wait.
"""

import re
from collections.abc import Generator, Iterable, Mapping
from typing import Any, TypeVar

from google.protobuf.message import Message

from labelsieve_client import image_chunks, unpacking
from labelsieve_client.errors import InvalidInputError
from labelsieve_client.packing import as_array, as_value, features_field, rows_field
from labelsieve_client.results import Detection, NoiseEstimate, RegressionFilter
from labelsieve_client.v1 import labelsieve_pb2 as pb

Answer = TypeVar("Answer")
Plan = Generator[tuple[str, Message], Any, Answer]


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
    return unpacking.noise_estimate((yield "EstimateNoise", request))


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
    return unpacking.regression_filter((yield "FilterRegression", request))


def detect_label_noise(
    labels: Any = None,
    *,
    images: Iterable[Any] | None = None,
    model: str | None = None,
    probabilities: Any = None,
    classes: Any = None,
    threshold: float | None = None,
    top_k: int | None = None,
    seed: int = 0,
) -> Plan[Detection]:
    """Finds wrong class labels, from `images` (file contents or paths) and a `model`, or from `probabilities`."""
    rows = _rows(None, probabilities=probabilities)
    if classes is not None:
        rows["classes"] = [as_value(value) for value in as_array(classes, "classes")]
    request = _request(pb.DetectLabelNoiseRequest, rows, model=model, threshold=threshold, top_k=top_k, seed=seed)
    if images is None:
        request.MergeFrom(pb.DetectLabelNoiseRequest(**rows_field("labels", labels)))
        return unpacking.detection((yield "DetectLabelNoise", request))
    return (yield from _detect_in_chunks(request, labels, images, top_k))


def _detect_in_chunks(options: Message, labels: Any, images: Iterable[Any], top_k: int | None) -> Plan[Detection]:
    if isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise InvalidInputError("images is not a list; send one image file for each row.")
    images, labels = list(images), as_array([] if labels is None else labels, "labels")
    if len(images) != len(labels):
        raise InvalidInputError(
            f"images has {len(images)} rows and labels has {len(labels)}, so row {min(len(images), len(labels))} "
            "has no partner; send lists of the same length."
        )
    parts, start = [], 0
    for chunk in image_chunks.chunks_of(images):
        request = pb.DetectLabelNoiseRequest(images=chunk, **rows_field("labels", labels[start : start + len(chunk)]))
        request.MergeFromString(options.SerializeToString())
        try:
            parts.append(unpacking.detection((yield "DetectLabelNoise", request)))
        except InvalidInputError as error:
            raise InvalidInputError(_with_rows_shifted(str(error), start)) from None
        start += len(chunk)
    return image_chunks.merge(parts, labels, top_k)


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
