"""Each operation as a plan: a generator that yields calls to make at once, and is sent their responses or errors.

It may also yield how far it has come. The blocking and the asyncio client run the same plans, and differ only in how
they wait.
"""

import inspect
import itertools
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, ClassVar, ParamSpec, Protocol, TypeVar, cast

from google.protobuf.message import Message

from labelsieve_client.api.requests import DetectRequest, EstimateRequest, FilterRequest
from labelsieve_client.api.results import Embeddings
from labelsieve_client.api.tables import index_mismatch, origin_of
from labelsieve_client.errors import InvalidInputError, LabelSieveError
from labelsieve_client.messages import field_value, read_message
from labelsieve_client.parts import CHUNK_TEXTS, chunks_of, joined, listed, texts_in, white_levels_of
from labelsieve_client.rows import as_array, rows_field
from labelsieve_client.v1 import labelsieve_pb2 as pb

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer", covariant=True)
# A stage's name, its steps done, and its steps in all.
Steps = tuple[str, int, int]
Plan = Generator[list[tuple[str, Message]] | Steps, Any, Answer]

_CALLS_AT_ONCE = 4


class AnyRequest(Protocol[Answer]):
    """This package's request or the library's. Each is answered with its own package's result."""

    rpc: ClassVar[str]

    @property
    def result_type(self) -> type[Answer]: ...


def run(request: AnyRequest[Answer]) -> Plan[Answer]:
    """Images and texts go in parts, to every replica. What the models make of them is then judged in one call."""
    fields = {name: value for name, value in vars(request).items() if value is not None}
    if mismatch := index_mismatch(request):
        raise InvalidInputError(mismatch)
    images = listed(fields.pop("images")) if "images" in fields else None
    if "texts" in fields:
        fields["texts"] = texts_in(fields["texts"])
    message = _message(request.rpc, fields)
    if images is not None:
        _check_beside(images, fields)
        message.MergeFrom(_message(request.rpc, {"embeddings": (yield from _encode(images, fields.get("model")))}))
    text_model = fields.get("text_model") or (None if message.HasField("embeddings") else fields.get("model"))
    if text_model and len(fields.get("texts", ())) > CHUNK_TEXTS and "text_embeddings" not in fields:
        encoded = yield from embed_texts(fields["texts"], text_model)
        message.MergeFrom(_message(request.rpc, {"text_embeddings": encoded}))
    [response] = yield from _calls([(request.rpc, message)])
    result: Any = read_message(response, request.result_type)
    result.with_origin(origin_of(request))
    return cast(Answer, result)


def embed_images(images: Iterable[Any], model: str) -> Plan[Embeddings]:
    """Images (file contents or paths) as `embeddings` for any of the operations, through a backbone of the service."""
    return _encode(listed(images), model)


def embed_texts(texts: Iterable[Any], model: str) -> Plan[Embeddings]:
    """As `text_embeddings` for any of the operations, beside the `texts` themselves."""
    cells = texts_in(texts)
    chunks = (cells[start : start + CHUNK_TEXTS] for start in range(0, max(1, len(cells)), CHUNK_TEXTS))
    return joined((yield from _encode_parts("texts", chunks, {"model": model}, len(cells))))


def _operation(request: Callable[Arguments, AnyRequest[Answer]]) -> Callable[Arguments, Plan[Answer]]:
    def plan(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Plan[Answer]:
        return run(request(*args, **kwargs))

    plan.__doc__ = request.__doc__
    plan.__signature__ = inspect.signature(request).replace(return_annotation=inspect.Signature.empty)  # type: ignore[attr-defined]
    return plan


estimate_noise = _operation(EstimateRequest)
filter_regression = _operation(FilterRequest)
detect_label_noise = _operation(DetectRequest)


def _encode(images: list[Any], model: str | None) -> Plan[Embeddings]:
    parts = yield from _encode_parts("images", chunks_of(images), {"model": model}, len(images))
    # One scale must serve the whole set, so parts whose deep images were darker than others' go again.
    white, start = white_levels_of(parts), 0
    for at, part in enumerate(parts):
        own = images[start : (start := start + part.embeddings.shape[0])]
        if any(0 < level < top for level, top in zip(part.white_levels, white, strict=False)):
            fields = {"model": model, "white_levels": white}
            [parts[at]] = yield from _encode_parts("images", chunks_of(own), fields, len(own))
    return joined(parts)


def _encode_parts(
    name: str, chunks: Iterator[Any], fields: dict[str, Any], rows: int
) -> Plan[list[pb.DetectLabelNoiseResponse]]:
    rpc, parts, done = DetectRequest.rpc, [], 0
    yield f"Embedding {name}", done, rows
    while wave := list(itertools.islice(chunks, _CALLS_AT_ONCE)):
        parts += yield from _calls([(rpc, _message(rpc, fields | {name: one, "is_part": True})) for one in wave])
        yield f"Embedding {name}", (done := done + sum(map(len, wave))), rows
    return parts


def _calls(calls: list[tuple[str, Message]]) -> Plan[list[Any]]:
    outcomes: list[Any] = yield calls
    for outcome in outcomes:
        if isinstance(outcome, LabelSieveError):
            raise outcome
    return outcomes


def _check_beside(images: list[Any], fields: dict[str, Any]) -> None:
    """The service would say so too, but only after all the images had been sent."""
    if other := next((name for name in ("embeddings", "probabilities", "predictions") if name in fields), None):
        raise InvalidInputError(f"images and {other} are both set; send only one of them.")
    if len(images) != (rows := len(as_array(fields.get("labels", []), "labels"))):
        raise InvalidInputError(
            f"images has {len(images)} rows and labels has {rows}, so row {min(len(images), rows)} "
            "has no partner; send lists of the same length."
        )


def _message(rpc: str, fields: dict[str, Any]) -> Any:
    kind = getattr(pb, f"{rpc}Request")
    described = kind.DESCRIPTOR.fields_by_name
    rows = {name: rows_field(name, value) for name, value in fields.items() if f"packed_{name}" in described}
    message = kind(**{name: value for one in rows.values() for name, value in one.items()})
    for name in fields.keys() - rows.keys():
        value = as_array(fields[name], name) if name == "classes" else fields[name]
        try:
            message.MergeFrom(kind(**{name: field_value(described[name], value)}))
        except (TypeError, ValueError, AttributeError, OverflowError, KeyError):
            raise InvalidInputError(f"{name} is not usable; check its type and range.") from None
    return message
