"""A file's way through the pipeline: it becomes a request, and the result is joined with its names and labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, Protocol

import numpy as np

from labelsieve.api.requests import Answer, DetectRequest, Request
from labelsieve.api.results import Detection, Notice, RegressionFilter, Skipped
from labelsieve.arrays import Array
from labelsieve.data.times import TimeKind
from labelsieve.errors import InputError
from labelsieve.io.dates import as_texts
from labelsieve.io.images.image_set import ImageFiles, ImageSet
from labelsieve.io.label_copies import copies_of_classes, copies_of_numbers
from labelsieve.io.labelled_table import ColumnUse, LabelledTable
from labelsieve.io.phrases import quoted
from labelsieve.io.sources import Source
from labelsieve.io.table_file import Values


class Run(Protocol):
    """The pipeline, in this process or behind a service."""

    def __call__(self, request: Request[Answer], /) -> Answer: ...


@dataclass(frozen=True, kw_only=True)
class Findings(Generic[Answer]):
    """Labels that are times are in seconds, as the result is."""

    labels: Array
    result: Answer
    table: LabelledTable | None
    images: ImageFiles | None
    columns: list[ColumnUse] = field(default_factory=list)
    time_kind: TimeKind | None = None

    @property
    def named_by(self) -> Literal["row", "path"]:
        return "path" if self.images else "row"

    @property
    def names(self) -> Sequence[int | str]:
        return self.images.names if self.images else range(1, len(self.labels) + 1)

    @cached_property
    def places(self) -> dict[str, Sequence[Any]]:
        """What else lets a person find a row."""
        places: dict[str, Sequence[Any]] = {}
        if self.table:
            places["line"] = self.table.file.grid.lines.tolist()
            if (column := self.table.id_column) is not None:
                places["id"] = self.table.file.texts(column).to_pylist()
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

    def as_cells(self, values: Array) -> Array:
        """Values in the label's units, as a file holds them."""
        return values if self.time_kind is None else as_texts(values, self.time_kind, self._has_time_of_day)

    def as_text(self, value: float, form: str = ",.12g") -> str:
        return format(value, form) if self.time_kind is None else str(self.as_cells(np.array([value]))[0])

    @cached_property
    def _has_time_of_day(self) -> bool:
        return bool(np.nanmax(self.labels % 86_400))


# Of an operation that makes a cut.
Flagging = Findings[RegressionFilter | Detection]


def judge_source(source: Source, request: Request[Answer], run: Run) -> Findings[Answer]:
    """`request` has the options. Where there are images, those are judged in place of a table's other columns."""
    table, images, is_classes = source.table, source.images, isinstance(request, DetectRequest)
    time_kind, groups = None, table.groups if table else None
    if isinstance(images, ImageSet):
        if not is_classes:
            raise InputError(
                "These images have classes; use `labelsieve detect`, or give a list with a number for each."
            )
        labels = shown = np.array(images.labels, dtype=object)
        groups = None if images.groups is None else [*images.groups]
    elif table and is_classes:
        labels = shown = np.array(table.class_labels(), dtype=object)
    else:
        assert table
        labels, shown, time_kind = (
            table.numeric_labels(),
            _as_parsed(table.parsed_labels),
            table.parsed_labels.time_kind,
        )

    request, warnings, columns = replace(request, labels=labels, groups=groups), source.warnings, []
    if images:
        result, reasons = run(replace(request, images=images.sources)), dict(images.faults)
    else:
        assert table
        result, reasons, columns = run(replace(request, features=table.features)), {}, table.uses
        warnings = warnings + (copies_of_classes if is_classes else copies_of_numbers)(table.features, labels)
    if not is_classes:
        unread = (row.index for row in result.skipped if isinstance(shown[row.index], str))
        reasons |= {row: f"The label {quoted(shown[row])} is not a number." for row in unread}
    result = replace(result, warnings=[*result.warnings, *warnings], skipped=_reworded(result.skipped, reasons))
    return Findings(labels=shown, result=result, table=table, images=images, columns=columns, time_kind=time_kind)


def _reworded(skipped: list[Skipped], reasons: Mapping[int, str]) -> list[Skipped]:
    return [Skipped(row.index, reasons[row.index]) if row.index in reasons else row for row in skipped]


def _as_parsed(labels: Values) -> Array:
    if labels.words is None:
        return labels.numbers
    return np.where(np.isnan(labels.numbers), np.array(labels.words.to_pylist(), dtype=object), labels.numbers)
