"""Lists, arrays and data frames as request fields. The service does the checking, so that errors read the same."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from numbers import Real
from types import NoneType
from typing import Any

import numpy as np
from google.protobuf.struct_pb2 import NULL_VALUE, ListValue, Struct, Value
from numpy.typing import NDArray

from labelsieve_client.errors import InvalidInputError
from labelsieve_client.v1 import labelsieve_pb2 as pb

DTYPES: dict[int, np.dtype[Any]] = {
    pb.DATA_TYPE_FLOAT64: np.dtype("<f8"),
    pb.DATA_TYPE_FLOAT32: np.dtype("<f4"),
    pb.DATA_TYPE_INT64: np.dtype("<i8"),
    pb.DATA_TYPE_INT32: np.dtype("<i4"),
    pb.DATA_TYPE_TIMESTAMP: np.dtype("<M8[us]"),
    pb.DATA_TYPE_DURATION: np.dtype("<m8[us]"),
}
_ROW_TYPES = (list, tuple, np.ndarray)


def rows_field(name: str, values: Any) -> dict[str, Any]:
    """The packed field, or the plain one for rows that do not make an array."""
    if values is None:
        return {}
    array = as_array(values, name)
    packed = pack(array)
    return {name: [as_value(row) for row in array]} if packed is None else {f"packed_{name}": packed}


def features_field(features: Any) -> dict[str, Any]:
    """Like `rows_field`, but each column of a mixed table keeps its own type."""
    if features is None:
        return {}
    if hasattr(features, "iloc") and hasattr(features, "columns"):
        blocks = [as_array(column, "features") for _, column in features.items()]
    elif hasattr(features, "columns"):
        blocks = [as_array(features[name], "features") for name in features.columns]
    else:
        array = as_array(features, "features")
        blocks = list(array.T) if array.dtype == object and array.ndim == 2 and array.size else [array]
    packed = [pack(block) for block in blocks]
    if packed and None not in packed:
        return {"packed_features": packed}
    return {"features": [as_value(row) for row in as_array(features, "features")]}


def as_array(values: Any, name: str) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    if hasattr(values, "toarray"):
        values = values.toarray()
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        if hasattr(values, "isna") and array.dtype.kind not in "biuf":  # pandas has its own marks for a gap
            array = np.where(np.asarray(values.isna()), np.array(None), np.asarray(values.astype(object)))
        if array.dtype.kind in "mM":
            array = array.astype(f"{array.dtype.kind}8[us]").astype(object)
        if array.ndim:
            return array
    elif isinstance(values, Sequence) and not isinstance(values, str | bytes):
        widths = {len(row) if isinstance(row, _ROW_TYPES) else -1 for row in values}
        if len(widths) == 1 and -1 not in widths:
            return np.fromiter((cell for row in values for cell in row), object).reshape(len(values), widths.pop())
        return np.fromiter(values, object, len(values))
    raise InvalidInputError(f"{name} is not a list; send one entry for each row.")


def as_value(cell: object) -> Value:
    if isinstance(cell, str):
        return Value(string_value=cell)
    if isinstance(cell, bool | np.bool_):
        return Value(bool_value=bool(cell))
    if isinstance(cell, _ROW_TYPES):
        return Value(list_value=ListValue(values=[as_value(part) for part in cell]))
    if cell is None:
        return Value(null_value=NULL_VALUE)
    if isinstance(cell, date):
        cell = _since_1970(cell)
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, Real | Decimal):
        try:
            return Value(number_value=float(cell))
        except OverflowError:
            return Value(number_value=np.inf)
    return Value(struct_value=Struct())  # the service refuses this, naming the row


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
            return {}
    return None


def pack(array: NDArray[Any]) -> pb.PackedArray | None:
    if array.dtype == object:
        kinds = set(map(type, array.flat))
        if kinds <= {float, type(None)}:
            array = array.astype(np.float64)
        elif kinds == {int} and np.abs(array).max() < 2**63:  # long ids would lose digits as doubles
            array = array.astype(np.int64)
        elif kinds and all(issubclass(kind, date | NoneType) for kind in kinds):
            elapsed = np.array([cell and _since_1970(cell) for cell in array.flat], "m8[us]").reshape(array.shape)
            return _packed(np.datetime64(0, "us") + elapsed, pb.DATA_TYPE_TIMESTAMP)
        elif kinds and all(issubclass(kind, timedelta | NoneType) for kind in kinds):
            return _packed(array.astype("m8[us]"), pb.DATA_TYPE_DURATION)
    if array.dtype.kind in "iuf":
        is_single = array.dtype.kind == "f" and array.dtype.itemsize <= 4
        is_integer = np.can_cast(array.dtype, np.int64)
        return _packed(
            array, pb.DATA_TYPE_INT64 if is_integer else pb.DATA_TYPE_FLOAT32 if is_single else pb.DATA_TYPE_FLOAT64
        )

    positions: dict[tuple[type, object], int] = {}
    try:
        # With its type, because True equals 1.
        codes = [positions.setdefault((type(cell), cell), len(positions)) for cell in array.ravel().tolist()]
    except TypeError:  # a cell that is a list
        return None
    packed = _packed(np.array(codes).reshape(array.shape), pb.DATA_TYPE_INT32)
    packed.dictionary.extend(as_value(cell) for _, cell in positions)
    return packed


def _since_1970(day: date) -> timedelta:
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    return moment - datetime(1970, 1, 1, tzinfo=UTC if moment.tzinfo else None)


def _packed(array: NDArray[Any], data_type: "pb.DataType") -> pb.PackedArray:
    return pb.PackedArray(type=data_type, shape=array.shape, data=array.astype(DTYPES[data_type], copy=False).tobytes())
