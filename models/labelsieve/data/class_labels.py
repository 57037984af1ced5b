"""Class labels, checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from labelsieve.api.declaration import name_of
from labelsieve.api.results import ClassValue
from labelsieve.arrays import Array, Indexes, Mask
from labelsieve.data.cells import as_column, number_in
from labelsieve.errors import InputError
from labelsieve.limits import LIBRARY_LIMITS, Limits

# Larger integers do not survive JSON or a protobuf Value.
_LARGEST_CLASS_NUMBER = 2**53 - 1
# Learning takes memory by rows times classes, which classes of a few rows each cannot repay.
_MOST_TINY_CLASSES = 1000


@dataclass(frozen=True)
class ClassLabels:
    """Each row's label as the caller spelled it. Labels match by name, so 3 and "3" are one class.

    `spellings` are in the order of their first rows, and `codes` are positions in them.
    """

    spellings: list[ClassValue | None]
    codes: Indexes

    @classmethod
    def of(cls, values: Sequence[ClassValue | None]) -> "ClassLabels":
        typed = list(zip(map(type, values), values, strict=True))  # with their types, because True equals 1
        positions = {key: position for position, key in enumerate(dict.fromkeys(typed))}
        return cls([value for _, value in positions], np.fromiter(map(positions.__getitem__, typed), np.intp))

    @cached_property
    def values(self) -> list[ClassValue | None]:
        return list(map(self.spellings.__getitem__, self.codes.tolist()))

    @property
    def is_missing(self) -> Mask:
        return np.array([value is None for value in self.spellings], dtype=bool)[self.codes]

    def take(self, rows: Mask) -> "ClassLabels":
        return self if rows.all() else ClassLabels.of_numbers(self.codes[rows], self.spellings.__getitem__)

    def positions_in(self, classes: Sequence[ClassValue]) -> Indexes:
        """Each row's position in `classes`, or -1 where its label is missing or is not there."""
        by_name = {name_of(value): position for position, value in enumerate(classes)}
        positions = [-1 if value is None else by_name.get(name_of(value), -1) for value in self.spellings]
        return np.array(positions, np.intp)[self.codes]

    def distinct(self) -> list[ClassValue]:
        """Numbers in order, then text in order."""
        by_name = {name_of(value): value for value in reversed(self.spellings) if value is not None}
        return sorted(by_name.values(), key=lambda value: (isinstance(value, str), value))

    def respell(self, classes: Sequence[ClassValue]) -> list[ClassValue]:
        """The classes in the caller's spelling, those that no row has included."""
        seen = self.distinct()
        if not seen:
            return list(classes)
        spelling = {name_of(value): value for value in seen}
        kinds = {type(value) for value in seen}
        return [spelling.get(name_of(value), _spelled_as(kinds, value)) for value in classes]

    @classmethod
    def of_numbers(cls, numbers: Array, spelling_of: Callable[[int], ClassValue | None]) -> "ClassLabels":
        coded = pa.array(numbers).dictionary_encode()
        return cls(list(map(spelling_of, coded.dictionary.to_pylist())), coded.indices.to_numpy().astype(np.intp))


def read_class_labels(labels: Any, limits: Limits = LIBRARY_LIMITS) -> ClassLabels:
    remedy = "if these are one-hot labels, send each row's class instead, or a list of its tags"
    column = as_column([] if labels is None else labels, "labels", remedy, limits)
    if (
        column.dtype.kind in "iu"
        and len(column)
        and max(int(column.max()), -int(column.min())) <= _LARGEST_CLASS_NUMBER
    ):
        return ClassLabels.of_numbers(column.astype(np.int64), int)
    cells = column.tolist()
    kinds = set(map(type, cells))
    if (kinds == {str} and all(cells)) or (kinds == {int} and max(map(abs, cells)) <= _LARGEST_CLASS_NUMBER):
        return ClassLabels.of(cells)
    return ClassLabels.of([class_in(cell, "labels", row) for row, cell in enumerate(cells)])


def check_are_classes(labels: ClassLabels, limits: Limits = LIBRARY_LIMITS) -> None:
    """For labels that are to be learnt, and so need several rows each."""
    distinct = labels.distinct()
    sizes = np.bincount(labels.positions_in(distinct) + 1)[1:]
    rows, classes, most = int(sizes.sum()), len(sizes), limits.classes
    numbers = [int(name) for name in map(name_of, distinct) if name.isdecimal() and len(name) < 20]
    # Whole prices have gaps between them and a thin tail; numbered classes seldom have both.
    are_amounts = len(numbers) == classes > 20 and max(numbers) - min(numbers) >= classes
    has_thin_tail = (sizes <= 2).sum() > 0.15 * classes
    if classes > min(most, max(10, rows / 3), max(_MOST_TINY_CLASSES, rows / 10)) or (are_amounts and has_thin_tail):
        raise InputError(
            f"labels has {classes} different values in {rows} rows, so they look like measurements or ids; use "
            f"FilterRegression for numbers, or send at most {most} classes that have several rows each "
            f"(ten, if there are over {_MOST_TINY_CLASSES})."
        )
    limits.check("The table of rows by classes", cells=rows * classes)


def class_in(cell: object, field: str, row: int) -> ClassValue | None:
    if isinstance(cell, str):
        return str(cell) or None
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    number = number_in(cell)
    if number is None:
        raise InputError(f"{field}[{row}] is neither text nor a whole number; send a class name, or null for none.")
    if number != number:
        return None
    if abs(number) > _LARGEST_CLASS_NUMBER:
        raise InputError(f"{field}[{row}] is infinite or beyond 2^53; send such a class as text.")
    if not number.is_integer():
        raise InputError(
            f"{field}[{row}] has decimals, so these look like measurements and not classes; "
            "use FilterRegression for numeric labels."
        )
    return int(number)


def _spelled_as(kinds: set[type], value: ClassValue) -> ClassValue:
    name = name_of(value)
    if kinds == {bool}:
        return {"true": True, "false": False}.get(name, value)
    if kinds == {int} and name.removeprefix("-").isdecimal() and len(name) < 16 and str(int(name)) == name:
        return int(name)
    return name if kinds == {str} else value
