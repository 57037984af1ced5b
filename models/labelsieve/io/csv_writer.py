"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from labelsieve.io.grid import CsvStyle
from labelsieve.io.numbers import is_number

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_csv(columns: Sequence[tuple[str, Any]], style: CsvStyle | None = None) -> bytes:
    style, text = style or CsvStyle(), io.StringIO()
    writer, as_cell = (
        csv.writer(text, delimiter=style.separator),
        partial(_cell, "," if style.has_decimal_commas else "."),
    )
    writer.writerow(as_cell(name) for name, _ in columns)
    cells = (map(as_cell, column.tolist() if isinstance(column, np.ndarray) else column) for _, column in columns)
    writer.writerows(zip(*cells, strict=True))
    return text.getvalue().encode(style.encoding, errors="backslashreplace")


def _cell(decimal_mark: str, value: object) -> str:
    if value is None or value != value:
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
