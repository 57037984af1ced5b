"""A workbook's cell references, after some rows of one sheet are deleted."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

_AREA = re.compile(r"(\$?[A-Z]{1,3}|)(\$?)(\d+)(?::(\$?[A-Z]{1,3}|)(\$?)(\d+))?")
# What these give depends on where rows are, in ways that no reference shows.
_POSITIONAL = re.compile(r"(?i)^(INDIRECT|OFFSET|ROW)\(|:")
_LAST_ROW = 2**20


class BrokenReference(Exception):
    """Its argument says what would change its meaning."""


@dataclass(frozen=True)
class RowDeletion:
    sheet: str
    # Counted from 1, in order.
    rows: list[int]

    def takes(self, first: int, last: int) -> int:
        """How many of those rows."""
        return bisect_right(self.rows, last) - bisect_left(self.rows, first)

    def row(self, number: int) -> int:
        """Its new number or, for a deleted row, that of the next one."""
        return number - bisect_left(self.rows, number)

    def area(self, text: str, *, is_anchor: bool = False) -> str | None:
        """None if all of it is deleted, unless it `is_anchor` and only marks a place. Whole columns and names stay."""
        if not (match := _AREA.fullmatch(text)):
            return text
        first, last = sorted((int(match[3]), int(match[6] or match[3])))
        if self.takes(first, last) > last - first and not is_anchor:
            return None
        start = self.row(first)
        end = last if last == _LAST_ROW else max(start, self.row(last + 1) - 1)
        return f"{match[1]}{match[2]}{start}" + (f":{match[4]}{match[5]}{end}" if match[6] else "")

    def areas(self, text: str) -> str:
        return " ".join(filter(None, map(self.area, text.split())))

    def formula(self, text: str, *, is_on_the_sheet: bool, is_cell: bool) -> str:
        """That of a cell must keep its meaning. Any other, such as a rule's, moves to the nearest row."""
        if not is_on_the_sheet and self.sheet.replace("'", "''").casefold() not in text.casefold():
            return text
        try:
            tokens = Tokenizer(f"={text}").items
        except (TokenizerError, IndexError):
            raise BrokenReference("cannot be understood") from None
        for token in tokens:
            if is_cell and token.type == Token.FUNC and _POSITIONAL.search(token.value):
                raise BrokenReference(f"uses {token.value}), which depends on where the rows are")
            if token.type == Token.OPERAND and token.subtype == Token.RANGE:
                token.value = self._reference(token.value, is_on_the_sheet, is_cell)
        return "".join(token.value for token in tokens)

    def _reference(self, text: str, is_on_the_sheet: bool, is_cell: bool) -> str:
        sheet, mark, area = text.rpartition("!")
        if ":" in sheet and "[" not in sheet:
            raise BrokenReference("spans several sheets")
        name = sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
        if not (name.casefold() == self.sheet.casefold() if mark else is_on_the_sheet):
            return text
        if (moved := self.area(area, is_anchor=not is_cell and not mark)) is None:
            raise BrokenReference(f"refers to {area}, in a flagged row")
        return f"{sheet}{mark}{moved}"
