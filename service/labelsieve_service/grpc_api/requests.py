"""Request messages as the library's requests. A field goes by its name, and one that is not set keeps its default."""

import math
from typing import Any

import numpy as np
from google.protobuf.message import Message

from labelsieve.api.requests import Answer, Request
from labelsieve.api.results import Embeddings
from labelsieve.arrays import Array
from labelsieve.data.frames import Frame
from labelsieve.errors import InputError
from labelsieve.limits import Limits
from labelsieve_client.cells import plain
from labelsieve_client.messages import read_message
from labelsieve_client.packing import DTYPES, unpack
from labelsieve_client.v1 import labelsieve_pb2 as pb


def read_request(message: Message, kind: type[Request[Answer]], limits: Limits) -> Request[Answer]:
    given: dict[str, Any] = {}
    for field, value in message.ListFields():
        name = field.name.removeprefix("packed_")
        if name in given:
            raise InputError(f"{name} and packed_{name} are both set; send only one of them.")
        if field.name == "packed_features":
            limits.check(name, columns=len(value))
            blocks = [_checked_array(block, field.name, limits) for block in value]
            given[name] = Frame([next(iter(block.names), "") for block in value], blocks)
        elif field.name != name:
            array = _checked_array(value, field.name, limits)
            is_named = name == "probabilities" and array.shape[1:] == (len(value.names),)
            given[name] = Frame(list(value.names), list(array.T)) if is_named else array
        elif name in ("embeddings", "text_embeddings"):
            _checked_array(value.values, name, limits)
            given[name] = read_message(value, Embeddings)
        elif field.message_type and field.message_type.name == "Value":
            # Measured first, because Python's objects take several times the memory of the message.
            limits.check_shape(name, len(value), len(value[0].list_value.values))
            given[name] = list(map(plain, value))
        elif name not in ("is_part", "white_levels"):
            given[name] = value
    return kind(**given)


def _checked_array(packed: pb.PackedArray, field: str, limits: Limits) -> Array:
    name = field.removeprefix("packed_")
    if len(packed.shape) > 2:
        raise InputError(f"{name} has {len(packed.shape)} dimensions; send one value or one flat list for each row.")
    if packed.type not in DTYPES or not packed.shape:
        raise InputError(f"{field} has no type or no shape; set both.")
    limits.check_shape(name, *packed.shape)
    if (size := len(packed.data)) != math.prod(packed.shape) * DTYPES[packed.type].itemsize:
        raise InputError(f"{field} has {size} bytes, which its shape and type do not account for; mend the shape.")
    array = unpack(packed)
    if not packed.dictionary:
        return array
    limits.check(f"The dictionary of {field}", rows=len(packed.dictionary))
    if array.dtype.kind != "i" or ((array < 0) | (array >= len(packed.dictionary))).any():
        raise InputError(f"{field} has a value that is not a position in its dictionary; send integers from 0.")
    return np.asarray(np.fromiter(map(plain, packed.dictionary), dtype=object)[array])
