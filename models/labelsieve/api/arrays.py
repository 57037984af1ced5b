"""The lists, arrays and tensors that callers hold, as numpy arrays. Nothing is refused here."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .declaration import name_of

ROW_TYPES = (list, tuple, np.ndarray)


def as_numpy(values: Any, check_shape: Callable[..., None] = lambda *shape: None) -> NDArray[Any] | None:
    """Numbers, times in microseconds, or Python objects with None for a gap. None for something that is no list.

    Rows of unequal lengths stay as they are, in one dimension. `check_shape` may refuse a size before it takes memory.
    """
    if hasattr(values, "detach"):  # torch; numpy has no bfloat16
        is_narrow = values.is_floating_point() and values.element_size() < 4
        values = (values.float() if is_narrow else values).detach().cpu().to_dense()
    if hasattr(values, "toarray"):  # scipy's sparse matrices
        values = values.toarray()
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    if isinstance(values, Sequence) and not isinstance(values, str | bytes):
        return _from_sequence(values, check_shape)
    if not hasattr(values, "__array__"):
        return None

    array = np.asarray(values)
    if array.dtype.kind in "mM":
        return array.astype(f"{array.dtype.kind}8[us]")
    if array.dtype.kind in "biuf":
        return array
    if "float" in array.dtype.name:  # JAX's narrow floats
        return array.astype(np.float32)
    array = _pandas_cells(values) if hasattr(values, "isna") else array.astype(object, copy=False)
    return _from_sequence(array.tolist(), check_shape) if array.ndim == 1 else array


def exact_cells(column: Any) -> Any:
    """A frame's column as Python objects. By way of numpy, whole numbers beside a gap would be rounded to doubles."""
    if hasattr(column, "isna"):
        return _pandas_cells(column)
    if hasattr(column, "to_pylist"):
        return column.to_pylist()
    return column.to_list() if hasattr(column, "to_list") else column


def named_columns(table: Any) -> list[tuple[str, Any]] | None:
    """The columns of a pandas frame or series, or of a list of records. None for anything else."""
    if hasattr(table, "iloc"):
        columns = table.items() if table.ndim == 2 else [("", table)]
        return [(name_of(name), _without_pandas_types(column)) for name, column in columns]
    if not (isinstance(table, Sequence) and table and all(isinstance(row, Mapping) for row in table)):
        return None
    # Sorted, because an object's keys have no order in JSON or protobuf.
    names = sorted(set(chain.from_iterable(table)), key=name_of)
    return [(name_of(name), _Field(table, name)) for name in names]


class _Field(Sequence[Any]):
    """One key of many records. It takes no memory until the table's size has been checked."""

    def __init__(self, records: Sequence[Mapping[Any, Any]], key: Any) -> None:
        self._records, self._key = records, key

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, row: Any) -> Any:
        return self._records[row].get(self._key)


def _without_pandas_types(column: Any) -> Any:
    """A period is the moment at which it starts, and an interval is a category."""
    if column.dtype.name.startswith("period"):
        return column.dt.to_timestamp()
    return column.astype("category") if column.dtype.name.startswith("interval") else column


def _pandas_cells(values: Any) -> NDArray[Any]:
    return np.where(np.asarray(values.isna()), np.array(None), np.asarray(values.astype(object)))


def _from_sequence(values: Sequence[Any], check_shape: Callable[..., None]) -> NDArray[Any]:
    """Filled by hand, because numpy would widen every text cell to the longest and unfold nested lists."""
    check_shape(len(values))
    kinds = set(map(type, values))
    if kinds in ({float}, {int}):
        with suppress(OverflowError):
            return np.fromiter(values, np.float64 if float in kinds else np.int64, len(values))
    cells = np.fromiter(values, object, len(values))
    if not any(issubclass(kind, ROW_TYPES) for kind in kinds):
        return cells
    widths = {len(row) if isinstance(row, ROW_TYPES) else -1 for row in cells if row is not None}
    if len(widths) > 1:
        return cells
    check_shape(len(cells), width := widths.pop())
    if all(row is None or (isinstance(row, np.ndarray) and row.ndim == 1 and row.dtype.kind == "f") for row in cells):
        return np.array([np.full(width, np.nan, np.float32) if row is None else row for row in cells])
    rows = ([None] * width if row is None else row for row in cells)
    return np.fromiter(chain.from_iterable(rows), object, len(cells) * width).reshape(len(cells), width)
