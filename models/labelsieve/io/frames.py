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


def table_of_frame(table: Any, added: dict[str, Any]) -> TableFile:
    """`added` has further columns, by name."""
    if (frame := frame_of(pa.table(table) if isinstance(table, dict) else table)) is None:
        raise InputError("The table is neither a path nor a frame; pass a pandas, polars or Arrow table.")
    columns = [(name, _in_arrow(one)) for name, one in (*zip(frame.names, frame.columns, strict=True), *added.items())]
    lengths = {len(column) for _, column in columns}
    if len(lengths) > 1:
        raise InputError(f"The table and its labels have {min(lengths)} and {max(lengths)} rows; give one label a row.")
    if not (rows := max(lengths, default=0)):
        raise InputError("The table has 0 rows; give a table with rows.")
    grid = typed_grid(columns, np.arange(1, rows + 1), None, LIBRARY_LIMITS)
    return TableFile(grid, grid, np.ones(rows, dtype=bool))


def _in_arrow(column: Any) -> pa.ChunkedArray:
    """Cells of several types are read as a CSV file's would be."""
    if not isinstance(column, pa.ChunkedArray):
        cells = [sorted(cell) if isinstance(cell, set) else cell for cell in exact_cells(column)]
        try:
            column = pa.chunked_array([pa.array(cells, from_pandas=True)])
        except (pa.ArrowException, OverflowError):
            return trimmed(pa.chunked_array([list(map(as_text, cells))], TEXT))
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type).cast(pa.string())
    return column.cast(pa.string()) if column.type == TEXT else column
