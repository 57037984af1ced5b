"""What a table's rows look like, to tell them from a header, a row of units or a footnote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from labelsieve.io.numbers import is_missing, is_number
from labelsieve.io.spellings import folded

_LONGEST_VALUE = 100
_SHARE_THAT_RECURS_IN_A_CATEGORY = 0.8


class Likeness(NamedTuple):
    """How many of a record's cells are like their columns, and how many unlike. Free text and gaps are neither."""

    figures: int
    categories: int
    words_for_figures: int
    new_categories: int

    @property
    def like(self) -> int:
        return self.figures + self.categories

    @property
    def unlike(self) -> int:
        return self.words_for_figures + self.new_categories


@dataclass(frozen=True)
class _Column:
    holds_figures: bool
    is_category: bool
    words: frozenset[str]

    @classmethod
    def of(cls, cells: Sequence[str]) -> "_Column":
        present = [cell for cell in map(_shortened, cells) if not is_missing(cell)]
        words = Counter(folded(cell) for cell in present if not is_figure(cell))
        recurring = sum(count for count in words.values() if count > 1)
        is_category = recurring > _SHARE_THAT_RECURS_IN_A_CATEGORY * len(present)
        return cls(words.total() < len(present) / 2, is_category, frozenset(words))


class RowProfile:
    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self._columns = [_Column.of(cells) for cells in zip_longest(*rows, fillvalue="")]

    @property
    def has_figures(self) -> bool:
        return any(column.holds_figures for column in self._columns)

    def likeness(self, cells: Sequence[str]) -> Likeness:
        counts = [0, 0, 0, 0]
        for column, cell in zip(self._columns, map(_shortened, cells), strict=False):
            if is_missing(cell) or not (column.holds_figures or column.is_category):
                continue
            is_like = folded(cell) in column.words or (column.holds_figures and is_figure(cell))
            counts[2 * (not is_like) + column.is_category] += 1
        return Likeness(*counts)


def is_figure(cell: str) -> bool:
    """A number, a date or a code: mostly digits."""
    return is_number(cell) or sum(map(str.isdigit, cell)) > len(cell) / 2


def _shortened(cell: str) -> str:
    return cell.strip()[:_LONGEST_VALUE]
