"""Request messages as the core's requests."""

import math
from typing import Any, TypeVar

import numpy as np
from google.protobuf.message import Message

from labelsieve import limits
from labelsieve.arrays import Array
from labelsieve.errors import InputError
from labelsieve.inputs.cells import Columns
from labelsieve_client.packing import DTYPES, plain
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_service.core import DetectRequest, EstimateRequest

Request = TypeVar("Request", bound=EstimateRequest | DetectRequest)


def read_request(message: Message, kind: type[Request]) -> Request:
    """The two share their field names. A field that is not set keeps the core's default."""
    given: dict[str, Any] = {}
    for field, value in message.ListFields():
        name = field.name.removeprefix("packed_")
        if name in given:
            raise InputError(f"{name} and packed_{name} are both set; send only one of them.")
        if field.name == "packed_features":
            limits.check(name, columns=len(value))
            given[name] = Columns([_unpack(block, field.name) for block in value])
        elif field.name != name:
            given[name] = _unpack(value, field.name)
        elif field.message_type and field.message_type.full_name == "google.protobuf.Value":
            given[name] = _rows_of(value, name)
        else:
            given[name] = value
    return kind(**given)


def _rows_of(values: Any, field: str) -> list[Any]:
    """Measured first, because Python's objects take several times the memory of the message."""
    limits.check_shape(field, len(values), len(values[0].list_value.values))
    return [plain(cell) for cell in values]


def _unpack(packed: pb.PackedArray, field: str) -> Array:
    name = field.removeprefix("packed_")
    if packed.type not in DTYPES or len(packed.shape) not in (1, 2):
        if len(packed.shape) > 2:
            raise InputError(
                f"{name} has {len(packed.shape)} dimensions; send one value or one flat list for each row."
            )
        raise InputError(f"{field} has no type or no shape; set both.")
    limits.check_shape(name, *packed.shape)
    data, dtype = packed.data, DTYPES[packed.type]
    if len(data) != math.prod(packed.shape) * dtype.itemsize:
        raise InputError(f"{field} has {len(data)} bytes, which its shape and type do not account for; mend the shape.")
    array = np.frombuffer(data, dtype).reshape(tuple(packed.shape))
    if not packed.dictionary:
        return array
    limits.check(f"The dictionary of {field}", rows=len(packed.dictionary))
    if dtype.kind != "i" or ((array < 0) | (array >= len(packed.dictionary))).any():
        raise InputError(f"{field} has a value that is not a position in its dictionary; send integers from 0.")
    return np.asarray(np.fromiter(map(plain, packed.dictionary), dtype=object)[array])
