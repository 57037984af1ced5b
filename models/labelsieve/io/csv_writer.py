"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from labelsieve.io.grid import CsvStyle
from labelsieve.io.numbers import is_number

_ROWS_AT_ONCE = 10_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_csv(columns: Sequence[tuple[str, Any]], style: CsvStyle | None = None) -> bytes:
    style, content = style or CsvStyle(), io.BytesIO()
    text = io.TextIOWrapper(content, style.encoding, errors="backslashreplace", newline="")
    writer, decimal_mark = csv.writer(text, delimiter=style.separator), "," if style.has_decimal_commas else "."
    writer.writerow(_cell(decimal_mark, name) for name, _ in columns)
    for start in range(0, len(columns[0][1]), _ROWS_AT_ONCE):
        cells = (_cells(decimal_mark, column[start : start + _ROWS_AT_ONCE]) for _, column in columns)
        writer.writerows(zip(*cells, strict=True))
    text.flush()
    return content.getvalue()


def _cells(decimal_mark: str, values: Any) -> list[str]:
    values = np.array(values) if isinstance(values, range) else values
    if isinstance(values, np.ndarray) and values.dtype in (bool, np.int64, np.float64) and not np.isinf(values).any():
        # A JSON writer spells these far more quickly.
        listed = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY).decode()
        cells = f"{listed[1:-1]},".replace(".0,", ",").replace("null", "").replace(",", " ")
        return cells.replace(".", decimal_mark).split(" ")[:-1]
    values = values.to_pylist() if isinstance(values, pa.ChunkedArray) else values
    return ["" if value is None else _cell(decimal_mark, value) for value in values]


def _cell(decimal_mark: str, value: object) -> str:
    if value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0").replace(".", decimal_mark)
    text = str(value)
    # A sign before one word, as in the class +ve, can call nothing.
    if not text.startswith(_FORMULA_STARTS) or len(text) == 1 or (text[0] in "+-" and text[1:].isalpha()):
        return text
    return text if is_number(text) else f"'{text}"  # a spreadsheet's own mark for text
