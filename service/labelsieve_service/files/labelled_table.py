"""A table's columns, sorted into the label, the features and the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labelsieve.arrays import Array
from labelsieve.errors import InputError
from labelsieve_service.files.class_names import class_names
from labelsieve_service.files.dates import as_times, durations_in
from labelsieve_service.files.header import folded
from labelsieve_service.files.numbers import is_number, number_from
from labelsieve_service.files.table_file import TableFile, read_table_file

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|index|idx|row|unnamed: 0|__index_level_0__)|.*[a-z](ID|Id)")


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    label: str
    groups: str | None = None
    ignore: Sequence[str] = ()
    missing: Sequence[str] = ()
    no_header: bool = False
    sheet: str | None = None


@dataclass(frozen=True)
class Frame:
    """The least that the library and the client take as a data frame."""

    columns: dict[int, Array]

    def __getitem__(self, column: int) -> Array:
        return self.columns[column]


@dataclass(frozen=True)
class ColumnUse:
    """`use` is label, groups, number, category or ignored."""

    name: str
    use: str
    note: str = ""


class LabelledTable:
    def __init__(self, content: bytes, options: TableOptions) -> None:
        self.file: TableFile = read_table_file(content, options.label, no_header=options.no_header, sheet=options.sheet)
        self.label_column = self.file.find(options.label)
        self.label_name = self.file.names[self.label_column]
        self._groups_column = None if options.groups is None else self.file.find(options.groups)
        self._ignored = {self.file.find(name) for name in options.ignore}
        numbers = (number_from(code, decimal_comma="," in code) for code in options.missing)
        self._missing = {*map(folded, options.missing), *numbers}

    @property
    def groups(self) -> list[str | None] | None:
        return None if self._groups_column is None else class_names(self.file.columns[self._groups_column])

    @cached_property
    def parsed_labels(self) -> Array:
        """Numbers, dates or durations, and any text or missing-value code as it stands."""
        values = self._finite_values(self.label_column)
        seconds = durations_in(values) if values.dtype == object else None
        return values if seconds is None else as_times(seconds, "duration")

    def numeric_labels(self) -> Array:
        """A stray word among the numbers counts as no label."""
        labels = self._cleaned(self.parsed_labels)
        if labels.dtype.kind in "mM":
            return labels
        is_text = np.array([isinstance(label, str) for label in labels])
        numbers = np.where(is_text, np.array(None), labels).astype(np.float64)
        if is_text.sum() > np.isfinite(numbers).sum():
            row = int(is_text.argmax())
            raise InputError(
                f"Column {self.label_name!r} holds text ({self.parsed_labels[row][:40]!r} on line "
                f"{self.file.line_of(row)}); name a column of numbers, or use `labelsieve detect` for classes."
            )
        return numbers

    def class_labels(self) -> list[str | None]:
        names = class_names(self.file.columns[self.label_column])
        if sum(is_number(name) and ("." in name or "," in name) for name in set(names) if name) > 20:
            raise InputError(f"Column {self.label_name!r} holds measurements, not classes; use `labelsieve filter`.")
        return [None if name is None or folded(name) in self._missing else name for name in names]

    @property
    def features(self) -> Frame:
        columns = {column: values for column, (_, values) in self._sorted_columns.items() if values is not None}
        if not columns:
            raise InputError(f"No column beside {self.label_name!r} can be used; add those that the label depends on.")
        return Frame(columns)

    @property
    def uses(self) -> list[ColumnUse]:
        return [use for use, _ in self._sorted_columns.values()]

    @cached_property
    def _sorted_columns(self) -> dict[int, tuple[ColumnUse, Array | None]]:
        return {column: self._sorted(column, name) for column, name in enumerate(self.file.names)}

    def _sorted(self, column: int, name: str) -> tuple[ColumnUse, Array | None]:
        if column in (self.label_column, self._groups_column):
            return ColumnUse(name, "label" if column == self.label_column else "groups"), None
        if column in self._ignored:
            return ColumnUse(name, "ignored", "as asked"), None
        values = self._cleaned(self._finite_values(column))
        present, distinct, texts = _counts_in(values)
        if not present or (distinct == 1 and present == len(values)):
            return ColumnUse(name, "ignored", "constant" if present else "empty"), None
        if values.dtype.kind == "M":
            return ColumnUse(name, "number", "dates"), values
        if distinct == len(values) and not texts and not (values % 1).any() and self._is_named_as_an_id(column):
            return ColumnUse(name, "ignored", "an id"), None  # in a file sorted by label, it would give the label away
        if texts <= present / 2:
            return ColumnUse(name, "number", f"{texts:,} cells of text" if texts else ""), values
        if distinct == present > 1:
            return ColumnUse(name, "ignored", "different text in every row"), None
        return ColumnUse(name, "category", f"{distinct:,} values"), values

    def _is_named_as_an_id(self, column: int) -> bool:
        name = self.file.names[column]
        is_unnamed_first = self.file.has_header and column == 0 and name == "1"
        return is_unnamed_first or bool(_ID_NAME.fullmatch(name))

    def _cleaned(self, values: Array) -> Array:
        """Declared codes become gaps, and North, NORTH and north one category."""
        if values.dtype.kind in "mM":
            return values
        if values.dtype != object:
            return np.where(
                np.isin(values, [code for code in self._missing if isinstance(code, float)]), np.nan, values
            )
        meanings = {value: folded(value) if isinstance(value, str) else value for value in set(values)}
        return np.array(
            [None if meanings[value] in self._missing else meanings[value] for value in values], dtype=object
        )

    def _finite_values(self, column: int) -> Array:
        values = self.file.values(column)
        infinite = (values == np.inf) | (values == -np.inf) if values.dtype.kind != "M" else np.zeros(0, dtype=bool)
        if infinite.any():
            row = int(infinite.argmax())
            raise InputError(
                f"Row {row + 1} (line {self.file.line_of(row)}) has an infinite {self.file.names[column]!r}; "
                "write a finite number, or leave the cell empty."
            )
        return values


def _counts_in(values: Array) -> tuple[int, int, int]:
    """How many values are present, how many differ, and how many are text."""
    if values.dtype != object:
        numbers = values[~np.isnan(values)]
        return len(numbers), len(np.unique(numbers)), 0
    present = [value for value in values.tolist() if value is not None and value == value]
    return len(present), len(set(present)), sum(isinstance(value, str) for value in present)
