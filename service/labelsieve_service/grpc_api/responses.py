"""Results as response messages."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from google.protobuf.message import Message
from google.protobuf.wrappers_pb2 import BytesValue, UInt32Value

from labelsieve.images.embedding import Embeddings
from labelsieve.inputs.classes import name_of
from labelsieve.results import ClassValue, Provenance, Result
from labelsieve_client.packing import as_value, pack

Response = TypeVar("Response", bound=Message)

_LENGTH_DELIMITED = 2


def write_response(result: Result | Embeddings, kind: type[Response]) -> Response:
    """The two share their field names."""
    if isinstance(result, Embeddings):
        return kind(**_embedding_fields(result))

    fields: dict[str, Any] = {}
    per_row = {}
    for name, value in vars(result).items():
        if name == "classes":
            fields[name] = [as_value(member) for member in value]
        elif name == "conflicts":
            fields[name] = [{"indexes": rows} for rows in value]
        elif isinstance(value, list):
            fields[name] = [asdict(member) for member in value]
        elif not isinstance(value, np.ndarray):
            fields[name] = asdict(value) if hasattr(value, "__dataclass_fields__") else value
        elif value.ndim == 2:
            fields[name] = [{"counts": row} for row in value.tolist()]
        elif value.dtype == object:
            fields[name] = map(_text_of, value)
        else:
            per_row[name] = value
    response = kind(**fields)
    for name, array in per_row.items():
        _fill(response, name, array.astype(array.dtype.newbyteorder("<")).tobytes())
    return response


@lru_cache(maxsize=2**13, typed=True)
def _text_of(value: ClassValue | None) -> str:
    return "" if value is None else name_of(value)


def _embedding_fields(result: Embeddings) -> dict[str, Any]:
    return {
        "embeddings": pack(result.values),
        "skipped": [asdict(row) for row in result.skipped],
        "cached": result.cached,
        "provenance": asdict(Provenance("embed", 0, result.model_hash)),
    }


def _fill(response: Message, name: str, content: bytes) -> None:
    """On the wire a repeated double or bool is the array's own bytes, so parsing them spares a Python object a row."""
    number = response.DESCRIPTOR.fields_by_name[name].number
    # A tag is a varint and the rest is a bytes field's body, so two wrappers write them, less their own tags.
    tag = UInt32Value(value=number << 3 | _LENGTH_DELIMITED).SerializeToString()[1:]
    response.MergeFromString(tag + BytesValue(value=content).SerializeToString()[1:])
