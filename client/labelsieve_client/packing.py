"""Arrays as `PackedArray`, and back."""

from contextlib import suppress
from datetime import date, timedelta
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labelsieve_client.cells import as_value, since_1970
from labelsieve_client.v1 import labelsieve_pb2 as pb

DTYPES: dict[int, np.dtype[Any]] = {
    pb.DATA_TYPE_FLOAT64: np.dtype("<f8"),
    pb.DATA_TYPE_FLOAT32: np.dtype("<f4"),
    pb.DATA_TYPE_INT64: np.dtype("<i8"),
    pb.DATA_TYPE_INT32: np.dtype("<i4"),
    pb.DATA_TYPE_TIMESTAMP: np.dtype("<M8[us]"),
    pb.DATA_TYPE_DURATION: np.dtype("<m8[us]"),
}


def pack(array: NDArray[Any]) -> pb.PackedArray | None:
    """None where a cell is a list or a record."""
    if array.dtype == object:
        array = _typed(array)
    if array.dtype.kind in "mM":
        return _packed(array, pb.DATA_TYPE_TIMESTAMP if array.dtype.kind == "M" else pb.DATA_TYPE_DURATION)
    if array.dtype.kind == "f" and array.dtype.itemsize <= 4:
        return _packed(array, pb.DATA_TYPE_FLOAT32)
    if array.dtype.kind in "iuf":
        return _packed(array, pb.DATA_TYPE_INT64 if np.can_cast(array.dtype, np.int64) else pb.DATA_TYPE_FLOAT64)

    positions: dict[tuple[type, object], int] = {}
    try:
        # With its type, because True equals 1.
        codes = [positions.setdefault((type(cell), cell), len(positions)) for cell in array.ravel().tolist()]
    except TypeError:
        return None
    packed = _packed(np.array(codes).reshape(array.shape), pb.DATA_TYPE_INT32)
    packed.dictionary.extend(as_value(cell) for _, cell in positions)
    return packed


def unpack(packed: pb.PackedArray) -> NDArray[Any]:
    """Its numbers: with a dictionary, the positions in that."""
    return np.frombuffer(packed.data, DTYPES[packed.type]).reshape(tuple(packed.shape))


def _typed(cells: NDArray[Any]) -> NDArray[Any]:
    kinds = set(map(type, cells.flat)) - {NoneType}
    if kinds <= {float, int}:
        with suppress(OverflowError):
            return cells.astype(np.float64)
    if all(issubclass(kind, date) for kind in kinds):
        elapsed = np.array([cell and since_1970(cell) for cell in cells.flat], "m8[us]").reshape(cells.shape)
        return np.asarray(np.datetime64(0, "us") + elapsed)
    return cells.astype("m8[us]") if all(issubclass(kind, timedelta) for kind in kinds) else cells


def _packed(array: NDArray[Any], data_type: "pb.DataType") -> pb.PackedArray:
    return pb.PackedArray(type=data_type, shape=array.shape, data=array.astype(DTYPES[data_type], copy=False).tobytes())
