"""A pandas, polars or Arrow table as a file's table, so that its columns are sorted in the same way."""

from typing import Any

import numpy as np
import pyarrow as pa

from labelsieve.api.arrays import exact_cells
from labelsieve.data.frames import frame_of
from labelsieve.errors import InputError
from labelsieve.io.grid import TEXT, as_text, trimmed
from labelsieve.io.table_file import TableFile
from labelsieve.io.typed import typed_grid
from labelsieve.limits import LIBRARY_LIMITS


def table_of_frame(table: Any, label: str, labels: Any = None) -> TableFile:
    """With `labels`, those become the column named `label`, in place of any that has their name."""
    try:
        frame = frame_of(pa.table(table) if isinstance(table, dict) else table)
    except pa.ArrowException as error:
        raise InputError(f"The table has a type that Arrow does not ({error}); cast that column to another.") from None
    if frame is None:
        raise InputError("The table is neither a path nor a frame; pass a pandas, polars or Arrow table.")
    named = list(zip(frame.names, frame.columns, strict=True))
    if labels is not None:
        named = [*(one for one in named if one[0] != label), (label, labels)]
    columns = [(name, _in_arrow(column)) for name, column in named]
    lengths = {len(column) for _, column in columns}
    if len(lengths) > 1:
        raise InputError(f"The table and its labels have {min(lengths)} and {max(lengths)} rows; give one label a row.")
    if not (rows := max(lengths, default=0)):
        raise InputError("The table has 0 rows; give a table with rows.")
    grid = typed_grid(columns, np.arange(1, rows + 1), None, LIBRARY_LIMITS, label=label)
    return TableFile(grid, grid, np.ones(rows, dtype=bool))


def _in_arrow(column: Any) -> pa.ChunkedArray:
    """Cells of several types are read as a CSV file's would be. Categories become their names."""
    if not isinstance(column, pa.ChunkedArray):
        cells = [sorted(cell) if isinstance(cell, set) else cell for cell in exact_cells(column)]
        try:
            column = pa.chunked_array([pa.array(cells, from_pandas=True)])
        except (pa.ArrowException, OverflowError, UnicodeError):
            texts = [as_text(cell).encode(errors="replace").decode() for cell in cells]
            return trimmed(pa.chunked_array([texts], TEXT))
    if pa.types.is_dictionary(column.type):
        whole = column.combine_chunks()
        names = pa.array(map(_as_name, whole.dictionary.to_pylist()), pa.string())
        return pa.chunked_array([names.take(whole.indices)])
    return column.cast(pa.string()) if column.type == TEXT else column


def _as_name(category: object) -> str:
    """An interval comes as its two ends."""
    return " to ".join(map(str, category.values())) if isinstance(category, dict) else as_text(category)
