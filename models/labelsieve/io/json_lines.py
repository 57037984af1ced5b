"""JSON Lines: one object a line."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic_core import from_json

from labelsieve.arrays import Indexes, Mask
from labelsieve.errors import InputError
from labelsieve.io.grid import TEXT, Edit, Grid, as_text, trimmed
from labelsieve.io.sizes import check_size
from labelsieve.io.spellings import folded
from labelsieve.io.text import TextFile
from labelsieve.io.typed import typed_grid
from labelsieve.limits import Limits

_COMMENTS = ("#", "//", "```")
START = re.compile(rb"(?:\s*(?:#|//|```)[^\r\n]*+)*+\s*(\[\s*)?\{\s*[\"}]")
# A table may have this many cells for each value in the file. Past that, its rare keys are left out.
_CELLS_A_VALUE = 20
_LINES_TO_POLL = 1000


def read_json_lines(file: TextFile, known_column: str, limits: Limits) -> Grid:
    numbered = ((number, line.strip()) for number, line in enumerate(file.lines(), 1))
    objects = {number: _object_in(line, number) for number, line in numbered if line and not line.startswith(_COMMENTS)}
    counts, rows = Counter(key for fields in objects.values() for key in fields), len(objects)
    fewest = rows / _CELLS_A_VALUE if len(counts) * rows > _CELLS_A_VALUE * counts.total() else 0
    keys = {key: None for key, count in counts.items() if count >= fewest or folded(key) == folded(known_column)}
    check_size(rows, len(keys) * rows, limits)
    columns = ((key, _column_of([fields.get(key) for fields in objects.values()])) for key in keys)
    lines, rare = np.array(list(objects)), [key for key in counts if key not in keys]
    return typed_grid(columns, lines, partial(_rewritten, file, lines), limits, rare, known_column)


def _rewritten(file: TextFile, lines: Indexes, keep: Mask, edits: Sequence[Edit]) -> bytes:
    @cache
    def has_strings(name: str) -> bool:
        values = (_object_in(file.line(number), number).get(name) for number in lines[:_LINES_TO_POLL].tolist())
        cells = [cell for one in values if one is not None for cell in (one if isinstance(one, list) else [one])]
        return sum(isinstance(cell, str) for cell in cells) > len(cells) / 2

    def typed(text: str, name: str) -> Any:
        with suppress(ValueError):
            if not has_strings(name) and isinstance(value := from_json(text.lower()), int | float):
                return value
        return text

    def edited(line: str, edit: Edit) -> str:
        name, fields = edit.column_name, json.loads(line)
        if isinstance(edit.value, list) and not isinstance(fields.get(name), str):
            fields[name] = [typed(tag, name) for tag in edit.value]
        else:
            fields[name] = None if edit.value is None else typed(edit.text, name)
        return json.dumps(fields, ensure_ascii=line.isascii(), separators=None if '": ' in line else (",", ":"))

    return file.rewritten(lines, lines, keep, edits, edited)


def _object_in(line: str, number: int) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(fields := from_json(line, allow_inf_nan=True), dict):
            return fields
    raise InputError(f"Line {number} is not a JSON object; write one whole object on each line.")


def _column_of(values: list[Any]) -> pa.ChunkedArray:
    """Values of several types are read as a CSV file's would be."""
    with suppress(pa.ArrowException, OverflowError):
        if not any(_has_objects(value) or isinstance(value, bool) for value in values):
            return pa.chunked_array([values])
    return trimmed(pa.chunked_array([list(map(as_text, values))], TEXT))


def _has_objects(value: Any) -> bool:
    """Arrow would give each of them every key that any has."""
    return isinstance(value, dict) or (isinstance(value, list) and bool(value) and _has_objects(value[0]))
