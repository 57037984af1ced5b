"""Formats that hold rows of text, with whatever people put above and between them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.api.results import Notice
from labelsieve.arrays import Indexes
from labelsieve.errors import InputError
from labelsieve.io.grid import TEXT, Grid, trimmed
from labelsieve.io.header import find_start
from labelsieve.io.options import FileOptions
from labelsieve.io.row_profile import RowProfile, is_figure
from labelsieve.io.sizes import check_size
from labelsieve.limits import Limits
from labelsieve.phrases import quoted

_RECORDS_TO_SEARCH = 100
_CELLS_A_BATCH = 500_000


class Record(NamedTuple):
    line: int
    last_line: int
    cells: list[str]


class Body(NamedTuple):
    """The rows as columns, and each row's first and last line."""

    columns: list[pa.ChunkedArray]
    lines: Indexes
    last_lines: Indexes


@dataclass(frozen=True)
class Layout:
    """`first` is the table's header or, without one, its first row. `sample` has some of the records after it."""

    first: Record
    has_header: bool
    sample: list[Record]
    assumed: list[Notice]

    @classmethod
    def of(cls, records: Iterable[Record], known_column: str, options: FileOptions) -> "Layout":
        if options.header and options.no_header:
            raise InputError("--header and --no-header are both set; give one of them.")
        head = list(islice((record for record in records if _is_filled(record.cells)), _RECORDS_TO_SEARCH))
        if not head:
            raise InputError("The file is empty; give a table with rows.")
        start, has_header = find_start([record.cells for record in head], known_column)
        assumed = []
        if start:
            title = quoted(" ".join(head[0].cells).strip())
            assumed.append(Notice("not_data", f"Read from line {head[start].line}; above it is {title}."))
        if not (has_header or options.header or options.no_header):
            assumed.append(Notice("no_header", f"Read line {head[start].line} as data; --header takes it for names."))
        has_header = options.header or (has_header and not options.no_header)
        return cls(head[start], has_header, head[start + has_header :], assumed)

    @cached_property
    def profile(self) -> RowProfile:
        plain = (one for one in self.sample if one.line == one.last_line and not _is_filled(one.cells[self.width :]))
        return RowProfile([record.cells for record in plain])

    @property
    def width(self) -> int:
        return len(self.first.cells)

    @property
    def first_data_line(self) -> int:
        return self.first.last_line + 1 if self.has_header else self.first.line

    def is_row(self, cells: list[str]) -> bool:
        """A header comes again where files were joined."""
        return _is_filled(cells) and not (self.has_header and cells == self.first.cells)

    def body_of(self, records: Iterable[Record], limits: Limits) -> Body:
        """In batches, because Python's strings take many times the memory of Arrow's."""
        rows = (record for record in records if record.line >= self.first_data_line and self.is_row(record.cells))
        batches, lines, last_lines = [], list[int](), list[int]()
        while batch := list(islice(rows, 1 + _CELLS_A_BATCH // self.width)):
            lines += (record.line for record in batch)
            last_lines += (record.last_line for record in batch)
            check_size(len(lines), len(lines) * self.width, limits)
            batches.append([pa.array(cells, TEXT) for cells in zip(*map(self._fitted, batch), strict=True)])
        columns = [trimmed(pa.chunked_array([batch[at] for batch in batches], TEXT)) for at in range(self.width)]
        return Body(columns, np.array(lines, np.intp), np.array(last_lines, np.intp))

    def named(self, grid: Grid) -> Grid:
        """A column with no name goes by its number. Trailing separators make none."""
        heads, columns = [cell.strip() for cell in self.first.cells], list(grid.columns)
        while len(columns) > 1 and not heads[len(columns) - 1] and _is_empty(columns[-1]):
            columns.pop()
        names = [(self.has_header and head) or str(number) for number, head in enumerate(heads[: len(columns)], 1)]
        return replace(grid, names=names, columns=columns, has_header=self.has_header).assuming(*self.assumed)

    def _fitted(self, record: Record) -> list[str]:
        cells = record.cells
        if _is_filled(cells[self.width :]):
            if not self.profile.has_figures or self.profile.likeness(cells).like or is_figure(cells[-1].strip()):
                raise InputError(
                    f"Line {record.line} has {len(cells)} cells and line {self.first.line} has {self.width}; "
                    "put quotes around a cell that holds the separator."
                )
            cells = [", ".join(cells)]  # a note
        return cells if len(cells) == self.width else (cells + [""] * self.width)[: self.width]


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _is_empty(column: pa.ChunkedArray) -> bool:
    return column.type == TEXT and not pc.any(pc.not_equal(column, "")).as_py()
