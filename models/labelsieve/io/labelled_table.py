"""A table's columns, sorted into the label, the features and the rest."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.arrays import Array
from labelsieve.data.columns import arrow_of
from labelsieve.data.times import as_times
from labelsieve.errors import InputError
from labelsieve.io.class_names import class_names
from labelsieve.io.dates import durations_from
from labelsieve.io.grid import TEXT
from labelsieve.io.header import folded
from labelsieve.io.numbers import is_number, number_from
from labelsieve.io.options import TableOptions
from labelsieve.io.table_file import Values, read_table_file
from labelsieve.limits import LIBRARY_LIMITS, Limits

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|index|idx|row|unnamed: 0|__index_level_0__)|.*[a-z](ID|Id)")
# This many texts, all different, are ids or notes however they are spelled.
_PLAINLY_DISTINCT = 2000


@dataclass(frozen=True)
class ColumnUse:
    """`use` is label, groups, number, category or ignored."""

    name: str
    use: str
    note: str = ""


_Sorted = tuple[ColumnUse, list[pa.ChunkedArray]]


class LabelledTable:
    def __init__(
        self, content: bytes, label: str, options: TableOptions | None = None, limits: Limits = LIBRARY_LIMITS
    ) -> None:
        options = options or TableOptions()
        self.file = read_table_file(content, label, options, limits)
        self.label_column = self.file.find(label)
        self.label_name = self.file.names[self.label_column]
        self._groups_column = None if options.groups is None else self.file.find(options.groups)
        self._ignored = {self.file.find(name) for name in options.ignore}
        self._missing_words = set(map(folded, options.missing))
        numbers = (number_from(code, decimal_comma="," in code) for code in options.missing)
        self._missing_numbers = [number for number in numbers if number is not None]

    @property
    def groups(self) -> list[str | None] | None:
        return None if self._groups_column is None else class_names(self.file.texts(self._groups_column))

    @cached_property
    def parsed_labels(self) -> Values:
        """Numbers, dates or durations, and any word or missing-value code as it stands."""
        values = self._finite_values(self.label_column)
        if values.words is not None and np.isnan(values.numbers).all():
            seconds = durations_from(values.words)
            return values if seconds is None else Values(seconds, time_kind="duration")
        return values

    def numeric_labels(self) -> Array:
        """A stray word among the numbers counts as no label."""
        labels = self._cleaned(self.parsed_labels)
        if labels.time_kind:
            return as_times(labels.numbers, labels.time_kind)
        if labels.words is not None and _count_of(labels.words) > np.isfinite(labels.numbers).sum():
            row = pc.index(labels.words.is_valid(), True).as_py()
            raise InputError(
                f"Column {self.label_name!r} holds text ({self.file.texts(self.label_column)[row].as_py()[:40]!r} on "
                f"line {self.file.grid.lines[row]}); name a column of numbers, or use `labelsieve detect` for classes."
            )
        return labels.numbers

    def class_labels(self) -> list[str | None]:
        names = class_names(self.file.texts(self.label_column))
        distinct = {name for name in set(names) if name}
        if sum(is_number(name) and ("." in name or "," in name) for name in distinct) > 20:
            raise InputError(f"Column {self.label_name!r} holds measurements, not classes; use `labelsieve filter`.")
        codes = {name for name in distinct if folded(name) in self._missing_words}
        return [None if name in codes else name for name in names]

    @cached_property
    def features(self) -> pa.Table:
        """A column of numbers with some words among them is two columns here."""
        named = [(use.name, part) for use, parts in self._sorted_columns for part in parts]
        if not named:
            raise InputError(f"No column beside {self.label_name!r} can be used; add those that the label depends on.")
        return pa.table([part for _, part in named], names=[name for name, _ in named])

    @property
    def uses(self) -> list[ColumnUse]:
        return [use for use, _ in self._sorted_columns]

    @cached_property
    def _sorted_columns(self) -> list[_Sorted]:
        return [self._sorted(column, name) for column, name in enumerate(self.file.names)]

    def _sorted(self, column: int, name: str) -> _Sorted:
        if column in (self.label_column, self._groups_column):
            return ColumnUse(name, "label" if column == self.label_column else "groups"), []
        if column in self._ignored:
            return ColumnUse(name, "ignored", "as asked"), []
        if pa.types.is_dictionary(self.file.grid.columns[column].type):  # declared a category
            values = self._cleaned(Values.of_words(self.file.texts(column)))
        else:
            values = self._cleaned(self._finite_values(column))
        numbers, words, rows = values.numbers, values.words, self.file.rows
        counted, texts = rows - int(np.count_nonzero(np.isnan(numbers))), _count_of(words)
        distinct_texts = len(words.dictionary) if words is not None else 0
        if not counted + texts:
            return ColumnUse(name, "ignored", "empty"), []
        if (numbers == numbers[0]).all() or (texts == rows and distinct_texts == 1):
            return ColumnUse(name, "ignored", "constant"), []
        if values.time_kind == "date":
            return ColumnUse(name, "number", "dates"), [arrow_of(as_times(numbers, "date"))]
        if self._is_named_as_an_id(column) and not (numbers % 1).any() and len(np.unique(numbers)) == rows:
            return ColumnUse(name, "ignored", "an id"), []  # in a file sorted by label, it would give the label away
        parts = ([arrow_of(numbers)] if counted else []) + ([pa.chunked_array([words])] if texts else [])
        if texts <= counted:
            return ColumnUse(name, "number", f"{texts:,} cells of text" if texts else ""), parts
        distinct = distinct_texts + len(np.unique(numbers[~np.isnan(numbers)]))
        if distinct == counted + texts > 1:
            return ColumnUse(name, "ignored", "different text in every row"), []
        return ColumnUse(name, "category", f"{distinct:,} values"), parts

    def _is_named_as_an_id(self, column: int) -> bool:
        name = self.file.names[column]
        is_unnamed_first = self.file.grid.has_header and column == 0 and name == "1"
        return is_unnamed_first or bool(_ID_NAME.fullmatch(name))

    def _cleaned(self, values: Values) -> Values:
        """Declared codes become gaps, and North, NORTH and north one category."""
        numbers, words = values.numbers, values.words
        if self._missing_numbers and not values.time_kind:
            numbers = np.where(np.isin(numbers, self._missing_numbers), np.nan, numbers)
        if words is not None and not _count_of(words) == len(words.dictionary) > _PLAINLY_DISTINCT:
            meanings = (folded(word) for word in words.dictionary.to_pylist())
            merged = pa.array(
                [None if one in self._missing_words else one for one in meanings], TEXT
            ).dictionary_encode()
            words = merged.take(words.indices)
        return replace(values, numbers=numbers, words=words)

    def _finite_values(self, column: int) -> Values:
        values = self.file.values(column)
        if (is_infinite := np.isinf(values.numbers)).any():
            row = int(is_infinite.argmax())
            raise InputError(
                f"Row {row + 1} (line {self.file.grid.lines[row]}) has an infinite {self.file.names[column]!r}; "
                "write a finite number, or leave the cell empty."
            )
        return values


def _count_of(words: pa.Array | None) -> int:
    return 0 if words is None else int(len(words) - words.null_count)
