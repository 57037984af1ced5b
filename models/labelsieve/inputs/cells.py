"""Lists, arrays and data frames as numpy arrays, with their shape and their numbers checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from labelsieve import limits
from labelsieve.arrays import Array, Floats
from labelsieve.errors import InputError

# Sums of a few numbers this large still fit a double.
LARGEST_NUMBER = 1e300
_NUMERIC_KINDS = "biuf"
_PLAIN_NUMBERS = {int, float, bool, type(None)}
_ROW_TYPES = (list, tuple, np.ndarray)


@dataclass(frozen=True)
class Columns:
    """A table as columns, or blocks of columns, that stand side by side and may differ in type."""

    blocks: Sequence[Any]


def as_array(values: Any, field: str) -> Array:
    """One or two dimensions, of numbers or of Python objects."""
    if hasattr(values, "isna"):  # pandas, whose own markers of a missing value numpy does not know
        array = np.asarray(values)
        if array.dtype.kind not in _NUMERIC_KINDS:
            array = np.where(np.asarray(values.isna()), np.array(None), np.asarray(values.astype(object)))
    elif isinstance(values, np.ma.MaskedArray):
        array = np.array(values.tolist(), dtype=object)
    elif hasattr(values, "toarray"):
        array = values.toarray()
    elif hasattr(values, "__array__"):
        array = np.asarray(values)
    elif isinstance(values, Sequence) and not isinstance(values, str | bytes):
        array = _from_sequence(values, field)
    else:
        raise InputError(f"{field} is not a list; send one entry for each row.")

    if array.ndim not in (1, 2):
        raise InputError(f"{field} has {array.ndim} dimensions; send one value or one flat list for each row.")
    limits.check_shape(field, *array.shape)
    if array.dtype.kind in "mM":
        array = array.astype(f"{array.dtype.kind}8[us]")
    if array.dtype.kind not in _NUMERIC_KINDS:
        array = array.astype(object, copy=False)
    if array.dtype == object and array.ndim == 1 and len(array) and isinstance(array[0], _ROW_TYPES):
        return _from_sequence(array.tolist(), field)
    return array


def as_column(values: Any, field: str, remedy: str) -> Array:
    array = as_array(values, field)
    if array.ndim == 2 and array.shape[1] != 1 and len(array):
        raise InputError(f"{field}[0] is a list of {array.shape[1]} values; {remedy}.")
    return array.reshape(len(array))


def is_numeric(array: Array) -> bool:
    return array.dtype != object or set(map(type, array.flat)) <= _PLAIN_NUMBERS


def as_numbers(array: Array, field: str) -> Floats:
    """Doubles, with NaN for a missing value. Text and infinity are refused."""
    if not is_numeric(array):
        cells = [number_in(cell) for cell in array.flat]
        if None in cells:
            place = place_of(field, array, cells.index(None))
            raise InputError(f"{place} is not a number; send a number, or null for none.")
        array = np.array(cells).reshape(array.shape)
    try:
        numbers = array.astype(np.float64, copy=False)
    except OverflowError:
        numbers = np.array([number_in(cell) for cell in array.flat]).reshape(array.shape)
    too_large = (numbers > LARGEST_NUMBER) | (numbers < -LARGEST_NUMBER)
    if too_large.any():
        place = place_of(field, array, int(too_large.argmax()))
        raise InputError(f"{place} is infinite or beyond {LARGEST_NUMBER:g}; send a finite number, or null for none.")
    return numbers


def number_in(cell: object) -> float | None:
    """A cell as a number (NaN when missing, seconds for a time), or None when it holds something else."""
    if cell is None:
        return np.nan
    if isinstance(cell, Real | Decimal | np.bool_):
        try:
            return float(cell)
        except OverflowError:
            return np.inf
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        return moment.timestamp() if moment.tzinfo else (moment - datetime(1970, 1, 1)).total_seconds()
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return None


def check_length(field: str, length: int, rows: int) -> None:
    if length != rows:
        raise InputError(
            f"{field} has {length} rows and labels has {rows}, so row {min(length, rows)} has no partner; "
            "send lists of the same length."
        )


def place_of(field: str, array: Array, flat_index: int) -> str:
    return field + "".join(f"[{index}]" for index in np.unravel_index(flat_index, array.shape))


def _from_sequence(values: Sequence[Any], field: str) -> Array:
    limits.check_shape(field, len(values))
    # Filled by hand, because numpy would widen every text cell to the longest and unfold nested lists.
    are_rows = [issubclass(kind, _ROW_TYPES) for kind in set(map(type, values))]
    if not any(are_rows):
        return np.fromiter(values, dtype=object, count=len(values))
    first, width = next((index, len(row)) for index, row in enumerate(values) if isinstance(row, _ROW_TYPES))
    limits.check_shape(field, len(values), width)
    if not all(are_rows) or len(set(map(len, values))) > 1:
        values = [[None] * width if row is None else row for row in values]
        for index, row in enumerate(values):
            if not isinstance(row, _ROW_TYPES) or len(row) != width:
                found = f"has {len(row)} values" if isinstance(row, _ROW_TYPES) else "is a single value"
                raise InputError(
                    f"{field}[{index}] {found} where {field}[{first}] is a list of {width}; "
                    "give every row the same length, with null for a missing value."
                )
    return np.fromiter(chain.from_iterable(values), object, len(values) * width).reshape(len(values), width)
