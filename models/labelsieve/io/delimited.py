"""CSV, TSV and their kin.

Arrow parses a file in which each line is one whole row. Any other goes through the standard library's reader, which
is slower, but allows short rows and cells of several lines, and knows where each row ends.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from labelsieve.arrays import Indexes, Mask
from labelsieve.errors import InputError
from labelsieve.io.delimited_cells import with_cell
from labelsieve.io.grid import TEXT, CsvStyle, Edit, Grid, trimmed
from labelsieve.io.numbers import MISSING_WORDS, is_missing, is_plain
from labelsieve.io.options import FileOptions
from labelsieve.io.records import Body, Layout, Record
from labelsieve.io.sizes import check_size
from labelsieve.io.text import TextFile
from labelsieve.limits import Limits
from labelsieve.threads import thread_count

_SEPARATORS = ",;\t|"
_LINES_TO_SNIFF, _CHARACTERS_TO_SNIFF = 200, 100_000
_LONGEST_CELL = 2**24
_LONG_RUN = re.compile(r'([^,;\t|"\r\n]{50})[^,;\t|"\r\n]+')
_NULLS = sorted({spell(word) for word in MISSING_WORDS for spell in (str.lower, str.upper, str.title)})

csv.field_size_limit(_LONGEST_CELL)


class _OpenQuoteError(Exception):
    """Its argument is the line."""


def read_delimited(file: TextFile, known_column: str, options: FileOptions, limits: Limits) -> Grid:
    reader = _Reader(file, _separator_of(file))
    check_size(0, file.utf8.count(reader.separator.encode(), 0, file.starts[:_LINES_TO_SNIFF][-1]), limits)
    try:
        return reader.grid(known_column, options, limits)
    except _OpenQuoteError as error:
        if reader.separator == "\t":  # in TSV a quote is often just a character
            with suppress(_OpenQuoteError):
                return replace(reader, has_quotes=False).grid(known_column, options, limits)
        raise InputError(f"Line {error} opens a quote that does not end with its cell; close or remove it.") from None


@dataclass(frozen=True)
class _Reader:
    file: TextFile
    separator: str
    has_quotes: bool = True

    def grid(self, known_column: str, options: FileOptions, limits: Limits) -> Grid:
        layout = Layout.of(self._records(self.file.lines()), known_column, options)
        check_size(self.file.line_count, self.file.line_count * layout.width, limits)
        body = self._regular_body(layout) or layout.body_of(self._without_stray_quotes(layout), limits)

        def reread(columns: Sequence[int]) -> list[pa.ChunkedArray]:
            table = self._parsed(layout, dict.fromkeys(columns, TEXT)).take(body.lines - layout.first_data_line)
            return list(map(trimmed, table.columns))

        return layout.named(
            Grid(
                names=[],
                columns=body.columns,
                lines=body.lines,
                rewrite=partial(self.file.rewritten, body.lines, body.last_lines, edited=self._edited),
                style=CsvStyle(self.separator, self.file.encoding),
                reread=reread,
            )
        )

    def _edited(self, record: str, edit: Edit) -> str:
        return with_cell(record, edit.column, edit.text, self.separator, '"' * self.has_quotes)

    def _records(self, lines: Iterable[str]) -> Iterator[Record]:
        quoting: Any = csv.QUOTE_MINIMAL if self.has_quotes else csv.QUOTE_NONE
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, quoting=quoting, strict=True)
        before = 0
        try:
            for cells in reader:
                yield Record(before + 1, before := reader.line_num, cells)
        except csv.Error:
            raise _OpenQuoteError(before + 1) from None

    def _without_stray_quotes(self, layout: Layout) -> Iterator[Record]:
        """A cell of several lines, each of which is a whole row, began and ended with quotes that were only text."""
        plain = replace(self, has_quotes=False)
        for record in self._records(self.file.lines()):
            if record.line == record.last_line:
                yield record
                continue
            numbers = range(record.line, record.last_line + 1)
            rows = [one.cells for one in plain._records(map(self.file.line, numbers))]
            are_rows = all(len(cells) == layout.width for cells in rows) and (
                self.separator == "\t"
                or all((one := layout.profile.likeness(cells)).like > one.unlike == 0 for cells in rows)
            )
            yield from map(Record, numbers, numbers, rows) if are_rows else [record]

    def _regular_body(self, layout: Layout) -> Body | None:
        """Columns that start with plain numbers are parsed at once, so that their text takes no memory."""
        if self.separator == " ":  # Arrow does not take a run of spaces for one
            return None
        starts = [[cell for row in layout.sample for cell in row.cells[at : at + 1]] for at in range(layout.width)]
        expected = {at: pa.float64() if _are_plain_numbers(cells) else TEXT for at, cells in enumerate(starts)}
        lines = np.arange(layout.first_data_line, self.file.line_count + 1)
        for types in (expected, dict.fromkeys(expected, TEXT)):
            with suppress(pa.ArrowInvalid):
                table = self._parsed(layout, types)
                if len(table) != len(lines) or any(map(_has_quotes_after_a_space, table.columns)):
                    return None
                table = pa.table(
                    [trimmed(one) if one.type == TEXT else one for one in table.columns], table.column_names
                )
                if not (is_row := self._are_rows(table, lines, layout)).all():
                    table, lines = table.filter(is_row), lines[is_row]
                return Body(table.columns, lines, lines)
        return None

    def _parsed(self, layout: Layout, types: dict[int, pa.DataType]) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(self.file.utf8)[self.file.starts[layout.first_data_line - 1] :]),
            pyarrow.csv.ReadOptions(column_names=list(map(str, range(layout.width))), use_threads=thread_count() > 1),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator, quote_char=self.has_quotes and '"', ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types={str(at): kind for at, kind in types.items()},
                include_columns=list(map(str, types)),
                null_values=_NULLS,
                check_utf8=False,
            ),
        )

    def _are_rows(self, table: pa.Table, lines: Indexes, layout: Layout) -> Mask:
        """An empty row or a repeated header shows at both ends of its line. Those few lines are read again."""
        is_suspect = np.ones(len(lines), dtype=bool)
        for at in (0, -1):
            column, head = table.columns[at], layout.first.cells[at].strip()
            marks = ["", head] if column.type == TEXT else [None, *([float(head)] if is_plain(head) else [])]
            is_suspect &= pc.is_in(column, pa.array(marks, column.type)).to_numpy()
        is_row = ~is_suspect
        is_row[is_suspect] = [
            layout.is_row(record.cells) for record in self._records(map(self.file.line, lines[is_suspect]))
        ]
        return is_row


def _has_quotes_after_a_space(column: pa.ChunkedArray) -> bool:
    """Arrow takes those for part of the cell."""
    if column.type != TEXT or not pc.any(is_indented := pc.starts_with(column, " ")).as_py():
        return False
    return bool(pc.any(pc.starts_with(trimmed(column.filter(is_indented)), '"')).as_py())


def _are_plain_numbers(cells: list[str]) -> bool:
    present = [cell for cell in map(str.strip, cells) if not is_missing(cell)]
    dotted = [cell for cell in present if "." in cell]
    may_be_thousands = 0 < len(dotted) < len(present) and all(cell[-4:-3] == "." for cell in dotted)
    return bool(present) and all(map(is_plain, present)) and not may_be_thousands


def _separator_of(file: TextFile) -> str:
    """Spaces separate the cells only where nothing else does."""
    lines = islice(file.lines(), _LINES_TO_SNIFF)
    # The sniffer's patterns take time that grows with the square of a cell's length.
    shortened = (_LONG_RUN.sub(r"\1", line) for line in lines if line.strip())
    sample = "".join(shortened)[:_CHARACTERS_TO_SNIFF].replace("\0", "")
    present = [mark for mark in _SEPARATORS if mark in sample]
    if len(present) < 2:
        return "".join(present) or " "
    import clevercsv  # late, because it takes long to load

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_SEPARATORS)
    return (dialect and dialect.delimiter) or max(present, key=sample.count)
