"""A table as someone saved it: where its header and rows are, and what its cells mean."""

import difflib
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from labelsieve.arrays import Array, Mask
from labelsieve.errors import InputError
from labelsieve_service.files.delimited import read_delimited
from labelsieve_service.files.grid import Grid
from labelsieve_service.files.numbers import comma_votes, is_missing, number_from

_RECORDS_TO_SEARCH = 100
_CELLS_TO_POLL = 2000


@dataclass(frozen=True)
class TableFile:
    """`positions` has each data row's place among the grid's records. Empty lines are not rows."""

    grid: Grid
    names: list[str]
    positions: list[int]
    columns: list[list[str]]

    def find(self, name: str) -> int:
        """The column of that name, whatever its letter case."""
        exact = [at for at, other in enumerate(self.names) if other == name]
        found = exact or [at for at, other in enumerate(self.names) if folded(other) == folded(name)]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}; rename all but one.")
        if not found:
            close = difflib.get_close_matches(folded(name), map(folded, self.names), n=1)
            near = [other for other in self.names if folded(other) in close]
            remedy = f"did you mean {near[0]!r}?" if near else f"the columns are {', '.join(self.names[:30])[:500]}."
            raise InputError(f"There is no column {name!r}; {remedy}")
        return found[0]

    def values(self, column: int, missing_codes: Set[str] = frozenset()) -> Array:
        """Numbers with NaN for a gap or, where the column holds text, objects with None for a gap."""
        cells = self.columns[column]
        present = [cell for cell in dict.fromkeys(cells) if not is_missing(cell, missing_codes)]
        comma = self._has_decimal_commas(column, present)
        numbers = {cell: number_from(cell, decimal_comma=comma) for cell in present}
        if None not in numbers.values():
            return np.array([numbers.get(cell) for cell in cells], dtype=np.float64)
        meanings = {cell: cell if number is None else number for cell, number in numbers.items()}
        return np.array([meanings.get(cell) for cell in cells], dtype=object)

    def line_of(self, row: int) -> int:
        return self.grid.lines[self.positions[row]]

    def with_only(self, keep: Mask) -> bytes:
        """The file again, with the other rows left out and every remaining cell as it was."""
        return self.grid.without({self.positions[row] for row in np.flatnonzero(~keep)})

    def _has_decimal_commas(self, column: int, present: list[str]) -> bool:
        votes = comma_votes(present[:_CELLS_TO_POLL]) or self._comma_votes_of_file
        if votes or self.grid.has_decimal_commas is not None:
            return votes > 0 if votes else bool(self.grid.has_decimal_commas)
        for cell in present:
            if "," in cell and number_from(cell, decimal_comma=True) is not None:
                raise InputError(
                    f"Line {self.line_of(self.columns[column].index(cell))} has {cell!r} in {self.names[column]!r}, "
                    "where the comma may mark decimals or thousands; save the numbers without separators of thousands "
                    "and with a decimal point."
                )
        return False

    @cached_property
    def _comma_votes_of_file(self) -> int:
        return sum(comma_votes(cells[:_CELLS_TO_POLL]) for cells in self.columns)


def read_table_file(path: Path, known_column: str) -> TableFile:
    """`known_column` is a name that the header must hold, which tells the header from a title above it."""
    grid = read_delimited(path.read_bytes())
    filled = [at for at, record in enumerate(grid.records) if any(map(str.strip, record))]
    if not filled:
        raise InputError(f"{path.name} is empty; give a table with a header and rows.")
    header_at = _find_header(grid, filled[:_RECORDS_TO_SEARCH], known_column)
    header = grid.records[header_at]
    positions = [at for at in filled if at > header_at and grid.records[at] != header]
    if not positions:
        raise InputError(f"{path.name} has a header and no rows; give a table with rows.")

    width = len(header)
    for at in positions:
        if any(map(str.strip, grid.records[at][width:])):
            raise InputError(
                f"Line {grid.lines[at]} has {len(grid.records[at])} cells and the header has {width}; "
                "put quotes around a cell that holds the separator."
            )
    rows = [
        record if len(record) == width else (record + [""] * width)[:width]
        for record in map(grid.records.__getitem__, positions)
    ]
    columns = [list(map(str.strip, cells)) for cells in zip(*rows, strict=True)]
    return TableFile(grid, [name.strip() for name in header], positions, columns)


def _find_header(grid: Grid, candidates: list[int], known_column: str) -> int:
    cell_counts = {at: sum(1 for cell in grid.records[at] if cell.strip()) for at in candidates}
    usual = int(np.median(list(cell_counts.values())))
    wide = [at for at in candidates if cell_counts[at] > usual / 2]
    naming = (at for at in wide if folded(known_column) in map(folded, grid.records[at]))
    return next(naming, next(at for at in wide if cell_counts[at] >= usual - (usual > 2)))


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
