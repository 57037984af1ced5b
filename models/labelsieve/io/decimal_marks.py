"""Whether a column's points and commas mark decimals or thousands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.api.results import Notice
from labelsieve.arrays import Floats
from labelsieve.errors import InputError
from labelsieve.io.grid import TEXT, Grid
from labelsieve.io.numbers import comma_votes, is_number, numbers_from

CELLS_TO_POLL = 2000


@dataclass(frozen=True)
class DecimalMarks:
    grid: Grid

    def may_be_misread(self, numbers: Floats) -> bool:
        """Whether numbers that were parsed as the file was read may have had points between their thousands."""
        if self.grid.style is None:
            return False
        if self._has_text_with_decimal_commas:
            return True
        is_whole = numbers == np.trunc(numbers)
        if not is_whole.any() or is_whole.all():
            return False
        fractional = np.abs(numbers[~is_whole & ~np.isnan(numbers)])
        could_be = len(fractional) and fractional.min() > 1 and fractional.max() < 1000
        return bool(
            could_be
            and np.allclose(fractional[:100].round(3), fractional[:100], 0)
            and _are_thousands(fractional, numbers[is_whole])
        )

    def of_column(self, column: int, cells: pa.ChunkedArray) -> tuple[bool, list[Notice]]:
        """Whether it has decimal commas."""
        if votes := comma_votes(_with_marks(cells)):
            return votes > 0, []
        # What is left reads either way, as 1,234 and 1.234 do.
        for mark in ",." if self.grid.style else ",":
            has_mark = pc.match_substring(cells, mark)
            marked = [cell for cell in cells.filter(has_mark)[:CELLS_TO_POLL].to_pylist() if is_number(cell)]
            if not marked:
                continue
            wholes = numbers_from(cells.filter(pc.invert(has_mark)), decimal_comma=False)
            # One odd value does not put points between thousands where commas separate the cells.
            if len(np.unique(wholes[np.abs(wholes) > 0])) > (mark == "." and not self._may_have_decimal_commas):
                are_thousands = _are_thousands(
                    numbers_from(pa.chunked_array([marked]), decimal_comma=mark == ","), wholes
                )
            else:
                are_thousands = self._by_the_file(column, cells, marked[0]) == (mark == ".")
            meant = "thousands" if are_thousands else "decimals"
            notice = Notice("marks", f"In {self.grid.names[column]!r}, read the mark in {marked[0]!r} as {meant}.")
            return are_thousands == (mark == "."), [notice] * (are_thousands == (mark == "."))
        return self._may_have_decimal_commas and self._votes_of_file > 0, []

    def _by_the_file(self, column: int, cells: pa.ChunkedArray, example: str) -> bool:
        if "," not in example:
            return self._may_have_decimal_commas and self._votes_of_file > 0
        if self._votes_of_file or (self.grid.style and self.grid.style.separator == ";"):
            return self._votes_of_file >= 0
        raise InputError(
            f"Line {self.grid.lines[pc.index(cells, example).as_py()]} has {example!r} in "
            f"{self.grid.names[column]!r}, where the comma may mark decimals or thousands; save the numbers without "
            "separators of thousands and with a decimal point."
        )

    @property
    def _may_have_decimal_commas(self) -> bool:
        return self.grid.style is not None and self.grid.style.separator != ","

    @cached_property
    def _has_text_with_decimal_commas(self) -> bool:
        texts = (column for column in self.grid.columns if column.type == TEXT)
        return self._may_have_decimal_commas and any(comma_votes(_with_marks(one)) > 0 for one in texts)

    @cached_property
    def _votes_of_file(self) -> int:
        return sum(comma_votes(_with_marks(texts)) for texts in self.grid.texts(range(len(self.grid.names))))


def _are_thousands(marked: Floats, wholes: Floats) -> bool:
    """Whether the marked numbers, read as decimals, continue the others upwards sooner than they lie among them."""
    marked, wholes = (np.log(np.abs(one[np.abs(one) > 0])) for one in (marked, wholes))
    if not (len(marked) and len(wholes)):
        return False
    middles = [np.median(one[:: 1 + len(one) // CELLS_TO_POLL]) for one in (marked, wholes)]
    return bool(middles[1] - middles[0] > max(np.log(10), abs(np.log(1000) + marked.min() - wholes.max())))


def _with_marks(texts: pa.ChunkedArray) -> list[str]:
    marked = texts.filter(pc.or_(pc.match_substring(texts, ","), pc.match_substring(texts, ".")))
    return list(pc.utf8_slice_codeunits(marked[:CELLS_TO_POLL], 0, 64).to_pylist())
