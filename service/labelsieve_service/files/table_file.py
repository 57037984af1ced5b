"""A table as someone saved it: where its header and rows are, and what its cells mean."""

import difflib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labelsieve.arrays import Array, Mask
from labelsieve.errors import InputError
from labelsieve_service.files.dates import as_times, durations_in, seconds_by_cell
from labelsieve_service.files.formats import read_grid
from labelsieve_service.files.grid import Grid
from labelsieve_service.files.header import find_start, folded
from labelsieve_service.files.numbers import comma_votes, is_missing, is_number, number_from, plain_numbers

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
        """Numbers or dates with NaN for a gap or, for a column with text, objects with None for one."""
        cells = self.columns[column]
        if (plain := plain_numbers(cells)) is not None and not self._has_decimal_commas(column, cells[:_CELLS_TO_POLL]):
            return plain
        present = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
        comma = self._has_decimal_commas(column, present)
        numbers = {cell: number_from(cell, decimal_comma=comma) for cell in present}
        words = [cell for cell, number in numbers.items() if number is None]
        if not words:
            return np.array([numbers.get(cell) for cell in cells], dtype=np.float64)
        if len(words) == len(present) and (seconds := seconds_by_cell(words)):
            return as_times(np.array([seconds.get(cell) for cell in cells], dtype=np.float64), "date")
        # Among words, 12e45678 is an id and INF is a position.
        is_text = not self.is_mostly_numbers(column)
        meanings = {cell: cell if is_text or number is None else number for cell, number in numbers.items()}
        return np.array([meanings.get(cell) for cell in cells], dtype=object)

    def is_mostly_numbers(self, column: int) -> bool:
        cells = [cell for cell in self.columns[column][:_CELLS_TO_POLL] if not is_missing(cell)]
        return sum(map(is_number, cells)) > len(cells) / 2

    def is_times(self, column: int) -> bool:
        cells = [cell for cell in self.columns[column][:_CELLS_TO_POLL] if not is_missing(cell)]
        return bool(seconds_by_cell(cells)) or durations_in(np.array(cells, dtype=object)) is not None

    def line_of(self, row: int) -> int:
        return self.grid.lines[self.positions[row]]

    def with_only(self, keep: Mask) -> bytes:
        """The file again, with the other rows left out and every remaining cell as it was."""
        return self.grid.without({self.positions[row] for row in np.flatnonzero(~keep)})

    def _has_decimal_commas(self, column: int, present: list[str]) -> bool:
        if votes := comma_votes(present[:_CELLS_TO_POLL]):
            return votes > 0
        # What is left reads either way, as 1,234 and 1.234 do.
        with_comma = [cell for cell in present if "," in cell and is_number(cell)]
        if not with_comma or not self.is_mostly_numbers(column):
            return self.grid.has_decimal_commas is not False and self._comma_votes_of_file > 0
        wholes = [
            abs(number) for cell in present if "," not in cell and (number := number_from(cell, decimal_comma=False))
        ]
        if wholes:  # 999 beside 1,012 is not a thousand times as large
            as_decimals = [abs(number_from(cell, decimal_comma=True) or 0) for cell in with_comma]
            return bool(np.median(wholes) < np.sqrt(1000) * np.median(as_decimals))
        if self.grid.has_decimal_commas or self._comma_votes_of_file:
            return self._comma_votes_of_file >= 0
        raise InputError(
            f"Line {self.line_of(self.columns[column].index(with_comma[0]))} has {with_comma[0]!r} in "
            f"{self.names[column]!r}, where the comma may mark decimals or thousands; save the numbers without "
            "separators of thousands and with a decimal point."
        )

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
