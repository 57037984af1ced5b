"""The declared dataclasses as protobuf messages, and back. Fields go by name, so a new one needs no code."""

from dataclasses import is_dataclass
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from google.protobuf.message import Message

from labelsieve_client.api.declaration import name_of
from labelsieve_client.api.results import Classes, ClassValue, Codes, Counts, Flags, Numbers
from labelsieve_client.cells import as_value, plain
from labelsieve_client.packing import pack, unpack
from labelsieve_client.v1 import labelsieve_pb2 as pb

Declared = TypeVar("Declared")


def field_value(field: Any, value: Any) -> Any:
    """`value` as a message's constructor takes it. `field` is its descriptor."""
    kind = field.message_type
    if value is None or (kind and kind.GetOptions().map_entry):
        return value
    if isinstance(value, np.ndarray) and kind is None:
        return _as_texts(value) if value.dtype == object else value.tolist()
    if kind is None:
        return value
    return [_member(kind, item) for item in value] if field.is_repeated else _member(kind, value)


def fields_of(declared: Any, kind: Any) -> dict[str, Any]:
    """A dataclass's fields, for the message whose descriptor is `kind`."""
    fields = dict(vars(declared))
    if isinstance(next((one for one in fields.get("suggested", ()) if one is not None), None), list):
        fields["suggested_tags"] = fields.pop("suggested")
    return {name: field_value(kind.fields_by_name[name], value) for name, value in fields.items()}


def read_message(message: Message, kind: type[Declared]) -> Declared:
    fields = {name: _read_field(message, name, hint) for name, hint in get_type_hints(kind).items()}
    return kind(**fields)


def _member(kind: Any, value: Any) -> Any:
    if kind.name == "Value":
        return as_value(value)
    if kind.name == "PackedArray":
        return pack(value)
    # A list travels in a message that has that one field.
    return fields_of(value, kind) if is_dataclass(value) else {kind.fields[0].name: np.asarray(value).tolist()}


def _as_texts(values: np.ndarray[Any, Any]) -> list[str]:
    texts = {value: "" if value is None else name_of(value) for value in set(values)}
    return [texts[value] for value in values]


def _read_field(message: Any, name: str, hint: Any) -> Any:
    value, field = getattr(message, name), message.DESCRIPTOR.fields_by_name[name]
    if type(None) in get_args(hint):
        if not (len(value) if field.is_repeated else message.HasField(name)):
            return None
        hint = get_args(hint)[0]
    if hint in (Numbers, Flags):
        return np.array(value, dtype=np.float64 if hint == Numbers else bool)
    if hint == Codes:
        return np.array([code or None for code in value], dtype=object)
    if hint == Classes and message.suggested_tags:
        sets = (one.list_value.values if one.HasField("list_value") else None for one in message.suggested_tags)
        return np.fromiter((None if one is None else list(map(_class_in, one)) for one in sets), object)
    if hint == Classes:  # they travel as text, and the response's `classes` has their spelling
        by_name = {name_of(one): one for one in map(_class_in, message.classes)}
        return np.fromiter(map(by_name.get, value), object, len(value))
    if hint == Counts:
        return np.array([np.array(row.counts) for row in value], dtype=np.intp)
    if get_origin(hint) is list:
        return [_read_member(item, get_args(hint)[0]) for item in value]
    return _read_member(value, hint)


def _read_member(value: Any, hint: Any) -> Any:
    if isinstance(value, pb.PackedArray):
        return unpack(value)
    if hint == ClassValue:
        return _class_in(value)
    if get_origin(hint) is list:
        return list(getattr(value, value.DESCRIPTOR.fields[0].name))
    return read_message(value, hint) if isinstance(value, Message) else value


def _class_in(value: Any) -> ClassValue:
    cell: str | float | bool = plain(value)
    return int(cell) if isinstance(cell, float) else cell
