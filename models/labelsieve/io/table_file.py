"""A table as someone saved it: which rows are data, which column is which, and what its cells mean."""

import difflib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.api.results import Notice
from labelsieve.arrays import Floats, Indexes, Mask, spread
from labelsieve.data.cells import as_numbers
from labelsieve.data.times import TimeKind
from labelsieve.errors import InputError
from labelsieve.io.dates import dates_from, durations_from
from labelsieve.io.decimal_marks import CELLS_TO_POLL, DecimalMarks
from labelsieve.io.formats import read_grid
from labelsieve.io.grid import TEXT, Grid, as_texts, holds_files, is_text, trimmed
from labelsieve.io.margins import margins_of
from labelsieve.io.numbers import is_number, numbers_from, without_gaps
from labelsieve.io.options import FileOptions
from labelsieve.io.spellings import folded
from labelsieve.io.totals import named_as_totals, totals_in
from labelsieve.limits import LIBRARY_LIMITS, Limits
from labelsieve.phrases import listed, quoted

_LONGEST_NUMBER_OR_DATE = 64
_COLUMNS_THAT_NAME_A_TOTAL, _COLUMNS_TO_ADD_AT_A_SIDE = 2, 3
_MOST_CODES = 100


@dataclass(frozen=True)
class Values:
    """A column's meaning. A cell is a number (seconds, with a `time_kind`), a word, or a gap in both."""

    numbers: Floats
    words: pa.DictionaryArray | None = None
    time_kind: TimeKind | None = None
    has_decimal_commas: bool = False
    assumed: list[Notice] = field(default_factory=list)

    @classmethod
    def of_words(cls, words: pa.ChunkedArray) -> "Values":
        """In typed text, only an empty cell is a gap."""
        coded = words.dictionary_encode().combine_chunks()
        if words.type == TEXT:
            present = without_gaps(coded.dictionary)
        else:
            used = coded.indices.dictionary_encode()
            present = trimmed(coded.dictionary.take(used.dictionary))
            coded, present = used, pc.if_else(pc.equal(present, ""), None, present)
        return cls(np.full(len(words), np.nan), present.dictionary_encode().take(coded.indices))


@dataclass(frozen=True)
class TableFile:
    """`grid` has the rows of data. They are the rows of `whole` that `is_data` marks."""

    grid: Grid
    whole: Grid
    is_data: Mask
    # Where each of the file's rows has become several: for each, the number of its row.
    row_numbers: Indexes | None = None
    # And the column of `whole` that its label came from.
    label_columns: Indexes | None = None
    _values: dict[int, Values] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return self.grid.names

    @property
    def rows(self) -> int:
        return len(self.grid.lines)

    def has(self, name: str) -> bool:
        return folded(name) in map(folded, self.names)

    def find(self, name: str) -> int:
        """The column of that name, whatever its letter case. A column with no name goes by its number."""
        exact = [at for at, other in enumerate(self.names) if other == name]
        found = exact or [at for at, other in enumerate(self.names) if folded(other) == folded(name)]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}; rename all but one.")
        if not found and folded(name) == "last":
            return len(self.names) - 1 - (self.names[-1] == "__index_level_0__")
        if not found and not self.grid.has_header:
            raise InputError(
                f"The file seems to have no header; name a column by its number, from 1 to {len(self.names)}, or last, "
                "or add --header."
            )
        if not found:
            close = difflib.get_close_matches(folded(name), map(folded, self.names), n=1)
            near = [other for other in self.names if folded(other) in close]
            remedy = f"did you mean {near[0]!r}?" if near else f"the columns are {', '.join(self.names[:30])[:500]}."
            remedy += " If the first line is data, add --no-header." * (name.isdecimal() and not self.grid.is_typed)
            raise InputError(f"There is no column {name!r}; {remedy}")
        return found[0]

    def texts(self, column: int) -> pa.ChunkedArray:
        return self.grid.texts([column])[0]

    def values(self, column: int) -> Values:
        if column not in self._values:
            self._values[column] = self._read_values(column)
        return self._values[column]

    def is_mostly_numbers(self, column: int) -> bool:
        if not is_text(cells := self.grid.columns[column]):
            return not (pa.types.is_temporal(cells.type) or holds_files(cells))
        counts = self.sample(column).value_counts().to_pylist()
        return bool(sum(one["counts"] * (1 if is_number(one["values"]) else -1) for one in counts) > 0)

    def is_times(self, column: int) -> bool:
        if not is_text(cells := self.grid.columns[column]):
            return bool(pa.types.is_temporal(cells.type))
        sample = self.sample(column).dictionary_encode()
        return dates_from(sample) is not None or durations_from(sample) is not None

    def is_codes(self, column: int) -> bool:
        """Whether it is typed text whose digits are names, such as 01 and 001, and not measurements.

        In a file that stores no number as one, only leading zeros say so.
        """
        if not pa.types.is_dictionary(self.grid.columns[column].type) or not self.is_mostly_numbers(column):
            return False
        sample = self.sample(column).unique()
        has_zeros, has_marks = (pc.any(pc.match_substring_regex(sample, one)).as_py() for one in (r"^0\d", r"\d[.,]\d"))
        has_numbers = any(pa.types.is_floating(one.type) or pa.types.is_integer(one.type) for one in self.grid.columns)
        return bool(not has_marks and (has_zeros or (has_numbers and len(sample) <= _MOST_CODES)))

    def sample(self, column: int) -> pa.Array:
        """The starts of some cells of a column of text, without gaps."""
        coded = self.grid.columns[column][:CELLS_TO_POLL].dictionary_encode().combine_chunks()
        starts = pc.utf8_slice_codeunits(coded.dictionary.cast(TEXT), 0, _LONGEST_NUMBER_OR_DATE)
        return without_gaps(trimmed(starts.take(coded.indices))).drop_null()

    def without(self, is_other: Mask) -> "TableFile":
        if not is_other.any():
            return self
        return TableFile(self.grid.take(~is_other), self.whole, np.asarray(spread(~is_other, self.is_data, False)))

    def totals(self) -> Mask:
        columns, width = self.grid.columns, len(self.names)
        is_named = named_as_totals(list(filter(is_text, columns[:_COLUMNS_THAT_NAME_A_TOTAL])), self.rows)
        numbers = []
        for at in (at for at in range(width) if min(at, width - 1 - at) < _COLUMNS_TO_ADD_AT_A_SIDE):
            with suppress(InputError):  # the column may never be used
                numbers += [self.values(at).numbers] if self.is_mostly_numbers(at) else []
        return totals_in(numbers, is_named)

    @property
    def assumed(self) -> list[Notice]:
        others = np.flatnonzero(~self.is_data).tolist()
        shown = [f"line {self.whole.lines[row]} ({quoted(self._start_of(row))})" for row in others[:4]]
        rest = listed(shown + [""] * (len(others) - len(shown)), len(shown))
        return self.whole.assumed + [Notice("not_data", f"Not data, so not judged and never dropped: {rest}.")] * bool(
            others
        )

    def _start_of(self, row: int) -> str:
        return next(filter(None, (as_texts(column.slice(row, 1))[0].as_py() for column in self.whole.columns)), "")

    def _read_values(self, column: int) -> Values:
        cells = self.grid.columns[column]
        if pa.types.is_temporal(cells.type):
            kind: TimeKind = "date" if pa.types.is_timestamp(cells.type) else "duration"
            return Values(as_numbers(cells.to_numpy(), "times"), time_kind=kind)
        if holds_files(cells):
            raise InputError(f"Column {self.names[column]!r} holds files; name a column of numbers or classes.")
        if is_text(cells):
            return self._parsed(column, cells)
        numbers = cells.cast(pa.float64(), safe=False).to_numpy()
        return self._parsed(column, self.texts(column)) if self._marks.may_be_misread(numbers) else Values(numbers)

    def _parsed(self, column: int, texts: pa.ChunkedArray) -> Values:
        is_mostly_numbers = self.is_mostly_numbers(column)
        if is_mostly_numbers or (texts.type == TEXT and not len(self.sample(column))):
            cells = without_gaps(as_texts(texts))
            has_commas, assumed = self._marks.of_column(column, cells) if is_mostly_numbers else (False, [])
            values = Values(numbers_from(cells, decimal_comma=has_commas), None, None, has_commas, assumed)
            words = pc.if_else(np.isnan(values.numbers), cells, None)
            if words.null_count == len(words):
                return values
            if is_mostly_numbers or words.null_count - cells.null_count > len(words) - words.null_count:
                return replace(values, words=Values.of_words(words).words)
        # Among words, 12e45678 is an id and INF is a position.
        values = Values.of_words(texts)
        seconds = dates_from(values.words)
        return values if seconds is None else Values(seconds, time_kind="date")

    @cached_property
    def _marks(self) -> DecimalMarks:
        return DecimalMarks(self.grid)


def read_table_file(
    content: bytes, known_column: str, options: FileOptions | None = None, limits: Limits = LIBRARY_LIMITS
) -> TableFile:
    grid = read_grid(content, known_column, options or FileOptions(), limits)
    if not (len(grid.lines) and grid.names):
        raise InputError("The file has a header and no rows; give a table with rows.")
    file = TableFile(grid, grid, np.ones(len(grid.lines), dtype=bool)).without(margins_of(grid))
    return file.without(file.totals())
