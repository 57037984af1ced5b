"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from labelsieve.io.numbers import is_number

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_csv(columns: Sequence[tuple[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_cell(name) for name, _ in columns)
    cells = (map(_cell, column.tolist() if isinstance(column, np.ndarray) else column) for _, column in columns)
    writer.writerows(zip(*cells, strict=True))
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    text = str(value)
    # A sign before one word, as in the class +ve, can call nothing.
    if not text.startswith(_FORMULA_STARTS) or len(text) == 1 or (text[0] in "+-" and text[1:].isalpha()):
        return text
    return text if is_number(text) else f"'{text}"  # a spreadsheet's own mark for text
