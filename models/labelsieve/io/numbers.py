"""Numbers as people write them: 2.5, 2,5, 1 234,50, $1,234.50, 12 %, (300)."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.arrays import Floats

MISSING_WORDS = frozenset({"", "?", "-", "--", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "<na>"})
_GAPS = MISSING_WORDS | {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}

_ORNAMENTS = str.maketrans({"\N{MINUS SIGN}": "-"} | dict.fromkeys("$€£¥₹% '\u2019"))
_WITH_POINT = re.compile(r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
# As a program writes a number, with {} for the decimal mark.
_PLAIN = r"-?(?:[0-9]+{0}?[0-9]*|{0}[0-9]+)(?:[eE][+-]?[0-9]+)?"
_PLAIN_WITH_POINT = re.compile(_PLAIN.format("[.]"))
_SWAP_MARKS = str.maketrans(",.", ".,")


def is_missing(cell: str) -> bool:
    return cell.lower() in _GAPS


def without_gaps(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Null where a cell `is_missing`."""
    return pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(_GAPS, cells.type)), None, cells)


def is_plain(cell: str) -> bool:
    return bool(_PLAIN_WITH_POINT.fullmatch(cell))


def number_from(cell: str, *, decimal_comma: bool) -> float | None:
    if not decimal_comma and is_plain(cell):  # several times as quick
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


def numbers_from(cells: pa.ChunkedArray, *, decimal_comma: bool) -> Floats:
    """NaN for a gap or a word. Arrow parses the plain cells, and `number_from` each different one of the rest."""
    are_plain = pc.match_substring_regex(cells, f"^{_PLAIN.format(',' if decimal_comma else '[.]')}$")
    plain = pc.if_else(are_plain, cells, None)
    numbers = (pc.replace_substring(plain, ",", ".") if decimal_comma else plain).cast(pa.float64()).to_numpy().copy()
    is_other = ~are_plain.fill_null(True).to_numpy()
    others = cells.filter(is_other).combine_chunks().dictionary_encode()
    read = [number_from(cell, decimal_comma=decimal_comma) for cell in others.dictionary.to_pylist()]
    numbers[is_other] = np.array(read, dtype=np.float64)[others.indices.to_numpy()]
    return np.asarray(numbers)


def is_number(cell: str) -> bool:
    return len(cell) < 40 and any(number_from(cell, decimal_comma=comma) is not None for comma in (False, True))


def comma_votes(cells: Iterable[str]) -> int:
    """The cells that are a number only with a decimal comma, less those that are one only with a decimal point."""
    return sum(
        (number_from(cell, decimal_comma=True) is not None) - (number_from(cell, decimal_comma=False) is not None)
        for cell in cells
        if "," in cell or "." in cell
    )
