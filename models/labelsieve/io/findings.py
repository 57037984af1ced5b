"""A result, joined with its file's names and labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal

import numpy as np

from labelsieve.api.requests import Answer
from labelsieve.api.results import Detection, Explanation, Notice, RegressionFilter
from labelsieve.arrays import Array
from labelsieve.data.times import DAY, TimeKind, format_times
from labelsieve.io.images.image_set import ImageFiles
from labelsieve.io.labelled_table import ColumnUse, LabelledTable
from labelsieve.io.sources import Source
from labelsieve.phrases import listed

_USES = {
    "number": "Used as numbers",
    "category": "Used as categories",
    "text": "Used as text",
    "groups": "Groups",
    "item": "Items",
    "source": "Sources",
    "ignored": "Ignored",
}


@dataclass(frozen=True)
class Reference:
    source: Source
    labels: Array


@dataclass(frozen=True, kw_only=True)
class Findings(Generic[Answer]):
    """Labels that are times are in seconds, as the result is."""

    labels: Array
    result: Answer
    table: LabelledTable | None
    images: ImageFiles | None
    columns: list[ColumnUse] = field(default_factory=list)
    time_kind: TimeKind | None = None
    reference: Reference | None = None

    @property
    def named_by(self) -> Literal["row", "path"]:
        return "path" if self.images else "row"

    @property
    def column_lines(self) -> list[str]:
        """One for each way in which the columns were used."""
        by_title = {
            title: [one.name + f" ({one.note})" * bool(one.note) for one in self.columns if one.use == use]
            for use, title in _USES.items()
        }
        return [f"{title}: {listed(names, 20)}" for title, names in by_title.items() if names]

    @cached_property
    def names(self) -> Sequence[int | str]:
        if self.images:
            return self.images.names
        numbers = self.table.file.row_numbers if self.table else None
        return range(1, len(self.labels) + 1) if numbers is None else list(numbers.tolist())

    @cached_property
    def places(self) -> dict[str, Sequence[Any]]:
        """What else lets a person find a row."""
        places: dict[str, Sequence[Any]] = {}
        if self.table:
            lines = self.table.file.grid.lines
            places["line"] = range(lines[0], lines[-1] + 1) if (np.diff(lines) == 1).all() else lines.tolist()
            if (column := self.table.id_column) is not None:
                places["id"] = self.table.file.texts(column).to_pylist()
            if sources := self.table.keys("source"):
                places["source"] = sources
        if self.images:
            places = {name: one for name, one in places.items() if one != self.images.names} | {**self.images.places}
            places |= {"split": self.images.splits} if self.images.splits else {}
        return places

    @property
    def assumed(self) -> list[Notice]:
        parts = [part.assumed for part in (self.table, self.images) if part]
        return list(dict.fromkeys(notice for part in parts for notice in part))

    @cached_property
    def leaks(self) -> list[list[int]]:
        """Sets of copies that are in several splits."""
        if not (self.images and self.images.splits):
            return []
        from labelsieve.io.images.leaks import copies_across_splits

        return copies_across_splits(self.images, self.result.copies if isinstance(self.result, Detection) else [])

    @cached_property
    def has_tags(self) -> bool:
        return isinstance(next((one for one in self.labels if one is not None), None), list)

    def as_cells(self, values: Array) -> Array:
        """Values in the label's units, as a file holds them."""
        if self.has_tags:
            separator = (self.table and self.table.tag_separator) or "|"
            return np.array([None if tags is None else separator.join(tags) for tags in values], dtype=object)
        return values if self.time_kind is None else format_times(values, self.time_kind, self._has_time_of_day)

    @cached_property
    def explanations(self) -> dict[int, Explanation]:
        return {one.index: one for one in self.result.explanations}

    def similar_to(self, row: int) -> str:
        """The trusted rows like it, each with its label."""
        found = self.explanations[row].similar if row in self.explanations else []
        return "; ".join(f"{self.name_of(other)} ({self.label_of(other)})" for other in found)

    def name_of(self, row: int) -> str:
        """Past the file's own rows come those of the reference."""
        if self.reference and (at := row - len(self.labels)) >= 0:
            images = self.reference.source.images
            return f"reference {images.names[at]}" if images else f"reference row {at + 1}"
        box = f", box {self.places['box'][row]}" if "box" in self.places else ""
        return f"{self.names[row]}{box}" if self.images else f"row {self.names[row]}"

    def label_of(self, row: int) -> str:
        labels, at = self.labels, row
        if self.reference and row >= len(labels):
            labels, at = self.reference.labels, row - len(labels)
        return self.as_text(labels[at]) if isinstance(labels[at], float) else str(self.as_cells(labels[at : at + 1])[0])

    def as_text(self, value: float, form: str = ",.12g") -> str:
        return format(value, form) if self.time_kind is None else str(self.as_cells(np.array([value]))[0])

    @cached_property
    def _has_time_of_day(self) -> bool:
        return bool(np.nanmax(self.labels % DAY))


# Of an operation that makes a cut.
Flagging = Findings[RegressionFilter | Detection]
