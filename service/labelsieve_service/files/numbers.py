"""Numbers as people write them: 2.5, 2,5, 1 234,50, $1,234.50, 12 %, (300)."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from labelsieve.arrays import Floats

MISSING_WORDS = frozenset({"", "?", "-", "--", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "<na>"})
_SPREADSHEET_ERRORS = frozenset({"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"})

_ORNAMENTS = str.maketrans({"\N{MINUS SIGN}": "-"} | dict.fromkeys("$€£¥₹% '\u2019"))
_WITH_POINT = re.compile(r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?", re.ASCII)
_ONLY_PLAIN_MARKS = re.compile(r"[0-9.eE+-]*")
_SWAP_MARKS = str.maketrans(",.", ".,")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_WORDS or cell in _SPREADSHEET_ERRORS


def number_from(cell: str, *, decimal_comma: bool) -> float | None:
    if not decimal_comma and _PLAIN.fullmatch(cell):  # several times as quick
        return float(cell)
    text = unicodedata.normalize("NFKC", cell).translate(_ORNAMENTS)
    if decimal_comma:
        text = text.translate(_SWAP_MARKS)
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    if _WITH_POINT.fullmatch(text) or text.lower().lstrip("+-") in ("inf", "infinity"):
        return float(text.replace(",", ""))
    return None


def plain_numbers(cells: list[str]) -> Floats | None:
    """A whole column at once, where every cell is empty or a number as a program writes it."""
    if _ONLY_PLAIN_MARKS.fullmatch("".join(cells)):
        with suppress(ValueError):
            return np.array([float(cell or "nan") for cell in cells])
    return None


def is_number(cell: str) -> bool:
    return len(cell) < 40 and any(number_from(cell, decimal_comma=comma) is not None for comma in (False, True))


def comma_votes(cells: Iterable[str]) -> int:
    """The cells that are a number only with a decimal comma, less those that are one only with a decimal point."""
    return sum(
        (number_from(cell, decimal_comma=True) is not None) - (number_from(cell, decimal_comma=False) is not None)
        for cell in cells
        if "," in cell or "." in cell
    )
