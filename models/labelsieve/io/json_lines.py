"""JSON Lines: one object a line."""

from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic_core import from_json

from labelsieve.errors import InputError
from labelsieve.io.grid import TEXT, Grid, as_text
from labelsieve.io.sizes import check_size
from labelsieve.io.text import TextFile
from labelsieve.io.typed import grid_columns
from labelsieve.limits import Limits


def read_json_lines(file: TextFile, limits: Limits) -> Grid:
    objects = {number: _object_in(line, number) for number, line in enumerate(file.lines(), 1) if line.strip()}
    keys = list(dict.fromkeys(key for fields in objects.values() for key in fields))
    check_size(len(objects), len(keys) * len(objects), limits)
    names, columns = grid_columns(
        ((key, _column_of([fields.get(key) for fields in objects.values()])) for key in keys), limits
    )
    lines = np.array(list(objects))
    return Grid(names=names, columns=columns, lines=lines, only=lambda keep: file.without(lines[~keep], lines[~keep]))


def _object_in(line: str, number: int) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(fields := from_json(line, allow_inf_nan=True), dict):
            return fields
    raise InputError(f"Line {number} is not a JSON object; write one whole object on each line.")


def _column_of(values: list[Any]) -> pa.ChunkedArray:
    """Values of several types are read as a CSV file's would be."""
    with suppress(pa.ArrowException, OverflowError):
        if not any(isinstance(value, dict | bool) for value in values):
            return pa.chunked_array([values])
    return pa.chunked_array([list(map(as_text, values))], TEXT)
