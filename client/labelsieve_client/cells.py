"""Single values as protobuf's `Value`, and back."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from google.protobuf.struct_pb2 import NULL_VALUE, ListValue, Struct, Value

from labelsieve_client.api.arrays import ROW_TYPES


def as_value(cell: object) -> Value:
    if isinstance(cell, str):
        return Value(string_value=cell)
    if isinstance(cell, bool | np.bool_):
        return Value(bool_value=bool(cell))
    if isinstance(cell, (*ROW_TYPES, set, frozenset)):
        return Value(list_value=ListValue(values=[as_value(part) for part in cell]))
    if cell is None:
        return Value(null_value=NULL_VALUE)
    if isinstance(cell, date):
        cell = since_1970(cell)
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, Real | Decimal):
        try:
            return Value(number_value=float(cell))
        except OverflowError:
            return Value(number_value=np.inf)
    # Anything else but a record travels as an empty one, which the service refuses, naming the row.
    fields = cell.items() if isinstance(cell, Mapping) else ()
    return Value(struct_value=Struct(fields={str(key): as_value(part) for key, part in fields}))


def plain(value: Value) -> Any:
    """A Value as Python. Unlike protobuf's own conversion, it lets NaN and infinity through."""
    match value.WhichOneof("kind"):
        case "number_value":
            return value.number_value
        case "string_value":
            return value.string_value
        case "bool_value":
            return value.bool_value
        case "list_value":
            return [plain(part) for part in value.list_value.values]
        case "struct_value":
            return {key: plain(part) for key, part in value.struct_value.fields.items()}
    return None


def since_1970(day: date) -> timedelta:
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    return moment - datetime(1970, 1, 1, tzinfo=UTC if moment.tzinfo else None)
