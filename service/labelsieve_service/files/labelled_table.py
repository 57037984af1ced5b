"""A table's columns, sorted into the label and the features."""

from dataclasses import dataclass

import numpy as np

from labelsieve.arrays import Array, Floats
from labelsieve.errors import InputError
from labelsieve_service.files.table_file import TableFile, folded


@dataclass(frozen=True)
class Frame:
    """The least that the library and the client take as a data frame."""

    columns: dict[int, Array]

    def __getitem__(self, column: int) -> Array:
        return self.columns[column]


@dataclass(frozen=True)
class LabelledTable:
    file: TableFile
    label_column: int
    labels: Array
    features: Frame
    groups: list[str] | None

    def numeric_labels(self) -> Floats:
        """A stray word among the numbers counts as no label."""
        is_text = np.array([isinstance(label, str) for label in self.labels])
        numbers = np.where(is_text, np.array(None), self.labels).astype(np.float64)
        if is_text.sum() > np.isfinite(numbers).sum():
            row = int(is_text.argmax())
            raise InputError(
                f"Column {self.file.names[self.label_column]!r} holds text ({self.labels[row][:40]!r} on line "
                f"{self.file.line_of(row)}); name a column of numbers, or use `labelsieve detect` for classes."
            )
        return numbers


def labelled_table(file: TableFile, label: str, groups: str | None = None) -> LabelledTable:
    label_column = file.find(label)
    columns = {column: _finite_values(file, column) for column in range(len(file.names))}
    labels = columns.pop(label_column)
    if groups is not None:
        columns.pop(file.find(groups), None)
    columns = {column: _with_text_folded(values) for column, values in columns.items()}
    if not columns:
        raise InputError(f"The table has no column beside {label!r}; add the columns that the label depends on.")
    return LabelledTable(
        file, label_column, labels, Frame(columns), None if groups is None else file.columns[file.find(groups)]
    )


def _with_text_folded(values: Array) -> Array:
    """North, NORTH and north are one category."""
    if values.dtype != object:
        return values
    meanings = {value: folded(value) if isinstance(value, str) else value for value in set(values)}
    return np.array([meanings[value] for value in values], dtype=object)


def _finite_values(file: TableFile, column: int) -> Array:
    values = file.values(column)
    infinite = (values == np.inf) | (values == -np.inf)
    if infinite.any():
        row = int(infinite.argmax())
        raise InputError(
            f"Row {row + 1} (line {file.line_of(row)}) has an infinite {file.names[column]!r}; "
            "write a finite number, or leave the cell empty."
        )
    return values
