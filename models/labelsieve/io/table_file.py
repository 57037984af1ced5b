"""A table as someone saved it: which column is which, and what its cells mean."""

import difflib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.arrays import Floats
from labelsieve.data.cells import as_numbers
from labelsieve.data.times import TimeKind
from labelsieve.errors import InputError
from labelsieve.io.dates import dates_from, durations_from
from labelsieve.io.formats import read_grid
from labelsieve.io.grid import TEXT, Grid
from labelsieve.io.header import folded
from labelsieve.io.numbers import comma_votes, is_number, numbers_from, without_gaps
from labelsieve.io.options import FileOptions
from labelsieve.limits import LIBRARY_LIMITS, Limits

_CELLS_TO_POLL = 2000


@dataclass(frozen=True)
class Values:
    """A column's meaning. A cell is a number (seconds, with a `time_kind`), a word, or a gap in both."""

    numbers: Floats
    words: pa.DictionaryArray | None = None
    time_kind: TimeKind | None = None

    @classmethod
    def of_words(cls, words: pa.ChunkedArray) -> "Values":
        coded = words.dictionary_encode().combine_chunks()
        present = without_gaps(coded.dictionary).dictionary_encode()
        return cls(np.full(len(words), np.nan), present.take(coded.indices) if present.null_count else coded)


@dataclass(frozen=True)
class TableFile:
    grid: Grid

    @property
    def names(self) -> list[str]:
        return self.grid.names

    @property
    def rows(self) -> int:
        return len(self.grid.lines)

    def find(self, name: str) -> int:
        """The column of that name, whatever its letter case. A column with no name goes by its number."""
        exact = [at for at, other in enumerate(self.names) if other == name]
        found = exact or [at for at, other in enumerate(self.names) if folded(other) == folded(name)]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}; rename all but one.")
        if not found and folded(name) == "last":
            return len(self.names) - 1
        if not found and not self.grid.has_header:
            raise InputError(
                f"The file has no header; name a column by its number, from 1 to {len(self.names)}, or last."
            )
        if not found:
            close = difflib.get_close_matches(folded(name), map(folded, self.names), n=1)
            near = [other for other in self.names if folded(other) in close]
            remedy = f"did you mean {near[0]!r}?" if near else f"the columns are {', '.join(self.names[:30])[:500]}."
            raise InputError(f"There is no column {name!r}; {remedy}")
        return found[0]

    def texts(self, column: int) -> pa.ChunkedArray:
        return self.grid.texts([column])[0]

    def values(self, column: int) -> Values:
        cells = self.grid.columns[column]
        if pa.types.is_temporal(cells.type):
            kind: TimeKind = "date" if pa.types.is_timestamp(cells.type) else "duration"
            return Values(as_numbers(cells.to_numpy(), "times"), time_kind=kind)
        if cells.type == TEXT:
            return self._parsed(column, cells)
        if self._may_have_thousands_points:
            return self._parsed(column, self._all_texts[column])
        return Values(cells.cast(pa.float64(), safe=False).to_numpy())

    def is_mostly_numbers(self, column: int) -> bool:
        if (kind := self.grid.columns[column].type) != TEXT:
            return not pa.types.is_temporal(kind)
        counts = self._sample(column).value_counts().to_pylist()
        return bool(sum(one["counts"] * (1 if is_number(one["values"]) else -1) for one in counts) > 0)

    def is_times(self, column: int) -> bool:
        if (kind := self.grid.columns[column].type) != TEXT:
            return bool(pa.types.is_temporal(kind))
        sample = self._sample(column).dictionary_encode()
        return dates_from(sample) is not None or durations_from(sample) is not None

    def _sample(self, column: int) -> pa.Array:
        return without_gaps(self.grid.columns[column][:_CELLS_TO_POLL].combine_chunks()).drop_null()

    def _parsed(self, column: int, texts: pa.ChunkedArray) -> Values:
        is_mostly_numbers = self.is_mostly_numbers(column)
        if is_mostly_numbers or not len(self._sample(column)):
            cells = without_gaps(texts)
            numbers = numbers_from(cells, decimal_comma=self._has_decimal_commas(column, cells))
            words = pc.if_else(np.isnan(numbers), cells, None)
            if words.null_count == len(words):
                return Values(numbers)
            if is_mostly_numbers or words.null_count - cells.null_count > len(words) - words.null_count:
                return Values(numbers, Values.of_words(words).words)
        # Among words, 12e45678 is an id and INF is a position.
        values = Values.of_words(texts)
        seconds = dates_from(values.words)
        return values if seconds is None else Values(seconds, time_kind="date")

    def _has_decimal_commas(self, column: int, cells: pa.ChunkedArray) -> bool:
        if votes := comma_votes(_with_marks(cells)):
            return votes > 0
        # What is left reads either way, as 1,234 and 1.234 do.
        has_comma = pc.match_substring(cells, ",")
        with_comma = [cell for cell in cells.filter(has_comma)[:_CELLS_TO_POLL].to_pylist() if is_number(cell)]
        if not with_comma or not self.is_mostly_numbers(column):
            return self.grid.has_decimal_commas is not False and self._comma_votes_of_file > 0
        wholes = np.abs(numbers_from(cells.filter(pc.invert(has_comma)), decimal_comma=False))
        if (wholes > 0).any():  # 999 beside 1,012 is not a thousand times as large
            as_decimals = np.abs(numbers_from(pa.chunked_array([with_comma]), decimal_comma=True))
            return bool(np.median(wholes[wholes > 0]) < np.sqrt(1000) * np.median(as_decimals))
        if self.grid.has_decimal_commas or self._comma_votes_of_file:
            return self._comma_votes_of_file >= 0
        raise InputError(
            f"Line {self.grid.lines[pc.index(cells, with_comma[0]).as_py()]} has {with_comma[0]!r} in "
            f"{self.names[column]!r}, where the comma may mark decimals or thousands; save the numbers without "
            "separators of thousands and with a decimal point."
        )

    @cached_property
    def _may_have_thousands_points(self) -> bool:
        """Whether numbers that were parsed as they were read may have had points between their thousands."""
        texts = (column for column in self.grid.columns if column.type == TEXT)
        return self.grid.has_decimal_commas is not False and any(comma_votes(_with_marks(one)) > 0 for one in texts)

    @cached_property
    def _all_texts(self) -> list[pa.ChunkedArray]:
        return self.grid.texts(range(len(self.names)))

    @cached_property
    def _comma_votes_of_file(self) -> int:
        return sum(comma_votes(_with_marks(texts)) for texts in self._all_texts)


def _with_marks(texts: pa.ChunkedArray) -> list[str]:
    marked = texts.filter(pc.or_(pc.match_substring(texts, ","), pc.match_substring(texts, ".")))
    return list(marked[:_CELLS_TO_POLL].to_pylist())


def read_table_file(
    content: bytes, known_column: str, options: FileOptions | None = None, limits: Limits = LIBRARY_LIMITS
) -> TableFile:
    grid = read_grid(content, known_column, options or FileOptions(), limits)
    if not (len(grid.lines) and grid.names):
        raise InputError("The file has a header and no rows; give a table with rows.")
    return TableFile(grid)
