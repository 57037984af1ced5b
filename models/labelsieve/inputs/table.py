"""Features as one checked table of numbers and categories."""

from dataclasses import dataclass, field
from itertools import count, repeat
from typing import Any

import numpy as np

from labelsieve import limits
from labelsieve.arrays import Array, Floats, Indexes, Mask, spread
from labelsieve.errors import InputError
from labelsieve.inputs.cells import Columns, as_array, as_column, as_numbers, check_length, is_numeric, number_in
from labelsieve.inputs.times import dates_in


@dataclass(frozen=True)
class Table:
    """NaN marks a missing value. Categories are numbered as they first appear, so their spelling has no effect.

    `times` has the seconds since 1970 of each column of dates, by its position.
    """

    values: Floats
    is_category: Mask
    times: dict[int, Floats] = field(default_factory=dict)

    @property
    def is_embedding(self) -> bool:
        """Many columns, all of them numbers: no single one means much, and distances mean a lot."""
        return self.values.shape[1] >= 128 and not self.is_category.any()

    def take(self, rows: Mask) -> "Table":
        if rows.all():
            return self
        return Table(self.values[rows], self.is_category, {at: seconds[rows] for at, seconds in self.times.items()})

    def without(self, columns: Mask) -> "Table":
        kept = np.flatnonzero(~columns).tolist()
        times = {position: self.times[old] for position, old in enumerate(kept) if old in self.times}
        return Table(self.values[:, ~columns], self.is_category[~columns], times)


def read_table(features: Any, rows: int) -> Table:
    blocks = [as_array(block, "features") for block in _blocks_of(features)]
    for block in blocks:
        check_length("features", len(block), rows)
    blocks = [block[:, None] if block.ndim == 1 else block for block in blocks]
    columns = sum(block.shape[1] for block in blocks)
    limits.check_shape("features", rows, columns)
    if not columns:
        raise InputError("features has no columns; send at least one value for each row.")

    numbers: list[Array] = []
    categories: dict[int, Floats] = {}
    times: dict[int, Floats] = {}
    for block in blocks:
        if is_numeric(block):
            numbers.append(block)
            continue
        for column in block.T:
            position = sum(part.shape[1] for part in numbers)
            number_part, codes = _split_column(column, position)
            numbers.append(number_part[:, None])
            if codes is not None:
                categories[position] = codes
            if (seconds := dates_in(column)) is not None:
                times[position] = seconds

    values = as_numbers(numbers[0] if len(numbers) == 1 else np.hstack(numbers), "features")
    if categories:
        # A column of text alone leaves no numbers behind; one that mixes both becomes two columns.
        text_only = [position for position in categories if np.isnan(values[:, position]).all()]
        values = np.column_stack([np.delete(values, text_only, axis=1), *categories.values()])
        order = [*np.delete(np.arange(columns), text_only).tolist(), *categories]
        times = {order.index(position): seconds for position, seconds in times.items()}
    return Table(values, np.arange(values.shape[1]) >= values.shape[1] - len(categories), times)


def read_groups(groups: Any, rows: int) -> Indexes:
    """A number for each row's group. A row with no group forms its own."""
    column = as_column(groups, "groups", "send one group name or number for each row")
    check_length("groups", len(column), rows)
    numbered: dict[object, int] = {}
    codes = np.empty(rows, dtype=np.intp)
    for row, group in enumerate(column.tolist()):
        if isinstance(group, list | dict | set):
            raise InputError(f"groups[{row}] is neither text nor a number; send one group name or number a row.")
        is_missing = group is None or group == "" or group != group
        codes[row] = numbered.setdefault(object() if is_missing else group, len(numbered))
    return codes


def _blocks_of(features: Any) -> list[Any]:
    if isinstance(features, Columns):
        return list(features.blocks)
    if hasattr(features, "columns"):
        if hasattr(features, "iloc"):
            return [column for _, column in features.items()]
        return [features[name] for name in features.columns]
    return [features]


def _split_column(column: Array, position: int) -> tuple[Array, Floats | None]:
    """The numbers in a column, and the codes of its text if it has any."""
    if is_numeric(column):
        return column, None
    is_text = np.fromiter(map(isinstance, column, repeat(str)), bool, len(column))
    texts, others = column[is_text].tolist(), list(map(number_in, column[~is_text]))
    if None in others:
        row = np.flatnonzero(~is_text)[others.index(None)]
        raise InputError(f"features[{row}][{position}] is neither a number nor text; send one of them, or null.")
    if len(texts) > limits.in_force().categories:  # counted by their hashes, before a dictionary takes the memory
        hashes = np.sort(np.fromiter(map(hash, filter(None, texts)), np.int64))
        limits.check(f"Column {position} of features", categories=1 + int(np.count_nonzero(np.diff(hashes))))
    numbered = dict(zip(dict.fromkeys(filter(None, texts)), count(), strict=False))
    codes = np.fromiter(map(numbered.get, texts, repeat(np.nan)), np.float64, len(texts))
    numbers = spread(np.array(others, dtype=np.float64), ~is_text, np.nan)
    return numbers, spread(codes, is_text, np.nan) if numbered else None
