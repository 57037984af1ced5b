"""A request's fields as numpy arrays, with their shapes and their numbers checked."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from labelsieve.api.arrays import ROW_TYPES, as_numpy
from labelsieve.arrays import Array, Floats
from labelsieve.errors import InputError
from labelsieve.limits import Limits

# Sums of a few numbers this large still fit a double.
LARGEST_NUMBER = 1e300
_PLAIN_NUMBERS = {int, float, bool, type(None)}


def as_array(values: Any, field: str, limits: Limits) -> Array:
    """One or two dimensions, of numbers, times or Python objects."""
    array = as_numpy(values, partial(limits.check_shape, field))
    if array is None:
        raise InputError(f"{field} is not a list; send one entry for each row.")
    if array.ndim not in (1, 2):
        raise InputError(f"{field} has {array.ndim} dimensions; send one value or one flat list for each row.")
    limits.check_shape(field, *array.shape)
    if array.dtype == object and array.ndim == 1 and any(issubclass(kind, ROW_TYPES) for kind in set(map(type, array))):
        raise _ragged(array, field)
    return array


def as_column(values: Any, field: str, remedy: str, limits: Limits) -> Array:
    array = as_array(values, field, limits)
    if array.ndim == 2 and array.shape[1] != 1 and len(array):
        raise InputError(f"{field}[0] is a list of {array.shape[1]} values; {remedy}.")
    return array.reshape(len(array))


def is_numeric(array: Array) -> bool:
    return array.dtype != object or _PLAIN_NUMBERS.issuperset(map(type, array.flat))


def as_numbers(array: Array, field: str, first_column: int = 0) -> Floats:
    """Doubles, with NaN for a missing value and seconds for a time. Text and infinity are refused."""

    def place(flat_index: int) -> str:
        row, *column = np.unravel_index(flat_index, array.shape)
        return f"{field}[{row}]" + "".join(f"[{first_column + at}]" for at in column)

    if array.dtype.kind in "mM":
        return np.asarray((array - np.zeros((), array.dtype)) / np.timedelta64(1, "s"))
    if not is_numeric(array):
        cells = [number_in(cell) for cell in array.flat]
        if None in cells:
            raise InputError(f"{place(cells.index(None))} is not a number; send a number, or null for none.")
        array = np.array(cells).reshape(array.shape)
    try:
        numbers = array.astype(np.float64, copy=False)
    except OverflowError:
        numbers = np.array([number_in(cell) for cell in array.flat]).reshape(array.shape)
    too_large = (numbers > LARGEST_NUMBER) | (numbers < -LARGEST_NUMBER)
    if too_large.any():
        raise InputError(
            f"{place(int(too_large.argmax()))} is infinite or beyond {LARGEST_NUMBER:g}; "
            "send a finite number, or null for none."
        )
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


def _ragged(rows: Array, field: str) -> InputError:
    widths = {at: len(row) if isinstance(row, ROW_TYPES) else None for at, row in enumerate(rows) if row is not None}
    first = next(at for at, width in widths.items() if width is not None)
    other = next(at for at, width in widths.items() if width != widths[first])
    found = "is a single value" if widths[other] is None else f"has {widths[other]} values"
    return InputError(
        f"{field}[{other}] {found} where {field}[{first}] is a list of {widths[first]}; "
        "give every row the same length, with null for a missing value."
    )
