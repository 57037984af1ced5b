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
from labelsieve.io.label_copies import copies_of_classes, copies_of_numbers, copy_notices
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
        if self.images:
            return self.images.names
        numbers = self.table.file.row_numbers if self.table else None
        return range(1, len(self.labels) + 1) if numbers is None else list(numbers.tolist())

    @cached_property
    def places(self) -> dict[str, Sequence[Any]]:
        """What else lets a person find a row."""
        places: dict[str, Sequence[Any]] = {}
        if self.table:
            places["line"] = self.table.file.grid.lines.tolist()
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
        return values if self.time_kind is None else as_texts(values, self.time_kind, self._has_time_of_day)

    def as_text(self, value: float, form: str = ",.12g") -> str:
        return format(value, form) if self.time_kind is None else str(self.as_cells(np.array([value]))[0])

    @cached_property
    def _has_time_of_day(self) -> bool:
        return bool(np.nanmax(self.labels % 86_400))


# Of an operation that makes a cut.
Flagging = Findings[RegressionFilter | Detection]


def judge_source(source: Source, request: Request[Answer], run: Run) -> Findings[Answer]:
    """`request` has the options."""
    table, images, warnings, time_kind = source.table, source.images, source.warnings, None
    reasons = dict(images.faults) if images else {}
    is_for_classes = isinstance(request, DetectRequest)
    if isinstance(images, ImageSet):
        if not is_for_classes:
            raise InputError(
                "These images have classes; use `labelsieve detect`, or give a list with a number for each."
            )
        shown = np.array(images.labels, dtype=object)
        request = replace(request, labels=shown, groups=images.groups)
    else:
        assert table
        if not is_for_classes:
            labels, shown = table.numeric_labels(), _as_parsed(table.parsed_labels)
            time_kind, unread = table.parsed_labels.time_kind, np.flatnonzero(labels != labels).tolist()
            reasons |= {
                at: f"The label {quoted(shown[at])} is not a number." for at in unread if isinstance(shown[at], str)
            }
        else:
            labels = shown = np.fromiter(table.tag_labels() or table.class_labels(), object)
        request, copies = _with_columns(replace(request, labels=labels), table)
        warnings = warnings + copy_notices(copies)

    result = run(replace(request, images=images and images.sources))
    result = replace(result, warnings=[*result.warnings, *warnings], skipped=_reworded(result.skipped, reasons))
    columns = table.uses if table else []
    return Findings(labels=shown, result=result, table=table, images=images, columns=columns, time_kind=time_kind)


def _with_columns(request: Request[Answer], table: LabelledTable) -> tuple[Request[Answer], list[str]]:
    """Also the columns that copy the label. Beside images or texts such a column is the label's name or number."""
    texts, items, copies = table.texts, table.keys("item"), []
    if (features := table.features) is not None and not any(isinstance(one, list) for one in request.labels[:100]):
        copies = (copies_of_classes if isinstance(request, DetectRequest) else copies_of_numbers)(
            features, request.labels
        )
    if copies and (texts or table.has_images):
        for column in (at for at, name in enumerate(table.file.names) if name in copies):
            table.ignore(column, "a copy of the label")
        features, copies = table.features, []
    if features is None and not (texts or items or table.has_images):
        raise InputError(f"No column beside {table.label_name!r} can be used; add those that the label depends on.")
    keys = {"groups": table.keys("groups"), "sources": table.keys("source")}
    return replace(request, features=features, texts=texts, items=items, **keys), copies  # type: ignore[arg-type]


def _reworded(skipped: list[Skipped], reasons: Mapping[int, str]) -> list[Skipped]:
    return [Skipped(row.index, reasons[row.index]) if row.index in reasons else row for row in skipped]


def _as_parsed(labels: Values) -> Array:
    if labels.words is None:
        return labels.numbers
    return np.where(np.isnan(labels.numbers), np.array(labels.words.to_pylist(), dtype=object), labels.numbers)
