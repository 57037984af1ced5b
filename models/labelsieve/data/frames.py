"""Data frames of any library, as named columns. They come in by the Arrow stream protocol."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from labelsieve.api.arrays import named_columns


@dataclass(frozen=True)
class Frame:
    """A column is an Arrow array or anything that `as_array` takes. One of two dimensions is a block of columns."""

    names: list[str]
    columns: list[Any]


def frame_of(table: Any) -> Frame | None:
    if isinstance(table, Frame):
        return table
    # pandas' own stream would add the index as a column, and fail as a whole on one column of mixed cells.
    if (columns := named_columns(table)) is not None:
        return Frame([name for name, _ in columns], [_in_arrow(column) for _, column in columns])
    if not hasattr(table, "__arrow_c_stream__") and not isinstance(table, pa.Array):
        return None
    stream = pa.chunked_array(table)
    if pa.types.is_struct(stream.type):
        return Frame([field.name for field in stream.type], stream.flatten())
    return Frame([""], [stream])


def _in_arrow(column: Any) -> Any:
    if hasattr(column, "iloc"):
        with suppress(pa.ArrowException, TypeError, OverflowError, UnicodeError):
            return pa.chunked_array(pa.array(column))
    return column
