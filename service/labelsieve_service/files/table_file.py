"""A table as someone saved it: where its header and rows are, and what its cells mean."""

import difflib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labelsieve.arrays import Array, Mask
from labelsieve.errors import InputError
from labelsieve_service.files.formats import read_grid
from labelsieve_service.files.grid import Grid
from labelsieve_service.files.header import find_start, folded
from labelsieve_service.files.numbers import comma_votes, is_missing, is_number, number_from

_CELLS_TO_POLL = 2000


@dataclass(frozen=True)
class TableFile:
    """`positions` has each data row's place among the grid's records. Empty lines are not rows."""

    grid: Grid
    names: list[str]
    has_header: bool
    positions: list[int]
    columns: list[list[str]]

    def find(self, name: str) -> int:
        """The column of that name, whatever its letter case. A column with no name goes by its number."""
        exact = [at for at, other in enumerate(self.names) if other == name]
        found = exact or [at for at, other in enumerate(self.names) if folded(other) == folded(name)]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}; rename all but one.")
        if not found and folded(name) == "last":
            return len(self.names) - 1
        if not found and not self.has_header:
            raise InputError(
                f"The file has no header; name a column by its number, from 1 to {len(self.names)}, or last."
            )
        if not found:
            close = difflib.get_close_matches(folded(name), map(folded, self.names), n=1)
            near = [other for other in self.names if folded(other) in close]
            remedy = f"did you mean {near[0]!r}?" if near else f"the columns are {', '.join(self.names[:30])[:500]}."
            raise InputError(f"There is no column {name!r}; {remedy}")
        return found[0]

    def values(self, column: int) -> Array:
        """Numbers with NaN for a gap or, where the column holds text, objects with None for a gap."""
        cells = self.columns[column]
        present = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
        comma = self._has_decimal_commas(column, present)
        numbers = {cell: number_from(cell, decimal_comma=comma) for cell in present}
        if None not in numbers.values():
            return np.array([numbers.get(cell) for cell in cells], dtype=np.float64)
        meanings = {cell: cell if number is None else number for cell, number in numbers.items()}
        return np.array([meanings.get(cell) for cell in cells], dtype=object)

    def is_mostly_numbers(self, column: int) -> bool:
        cells = [cell for cell in self.columns[column][:_CELLS_TO_POLL] if not is_missing(cell)]
        return sum(map(is_number, cells)) > len(cells) / 2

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


def read_table_file(
    content: bytes, known_column: str, *, no_header: bool = False, sheet: str | None = None
) -> TableFile:
    """`known_column` is a name that the header must hold, which tells the header from a title above it."""
    grid = read_grid(content, sheet, known_column)
    filled = [at for at, record in enumerate(grid.records) if any(map(str.strip, record))]
    if not filled:
        raise InputError("The file is empty; give a table with rows.")
    start, has_header = (0, True) if grid.has_names else find_start(grid, filled, known_column)
    has_header = grid.has_names or (has_header and not no_header)
    first = grid.records[start]
    # A header comes again where files were joined.
    positions = [at for at in filled if at >= start and not (has_header and grid.records[at] == first)]
    if not positions:
        raise InputError("The file has a header and no rows; give a table with rows.")

    width = len(first)
    for at in positions:
        if any(map(str.strip, grid.records[at][width:])):
            raise InputError(
                f"Line {grid.lines[at]} has {len(grid.records[at])} cells and line {grid.lines[start]} has {width}; "
                "put quotes around a cell that holds the separator."
            )
    records = (grid.records[at] for at in positions)
    rows = [record if len(record) == width else (record + [""] * width)[:width] for record in records]
    columns = [list(map(str.strip, cells)) for cells in zip(*rows, strict=True)]
    names = [(name.strip() if has_header else "") or str(number) for number, name in enumerate(first, 1)]
    while len(columns) > 1 and not first[len(columns) - 1].strip() and not any(columns[-1]):  # trailing separators
        columns.pop()
    return TableFile(grid, names[: len(columns)], has_header, positions, columns)
