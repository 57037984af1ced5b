"""A file's way through the pipeline: it becomes a request, and the result is joined with its names and labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, Literal, Protocol

import numpy as np

from labelsieve.api.requests import Answer, DetectRequest, Request
from labelsieve.api.results import Detection, RegressionFilter
from labelsieve.arrays import Array
from labelsieve.data.times import TimeKind
from labelsieve.io.dates import as_texts
from labelsieve.io.image_set import ImageFiles, ImageSet
from labelsieve.io.label_copies import copies_of_classes, copies_of_numbers
from labelsieve.io.labelled_table import ColumnUse, LabelledTable
from labelsieve.io.table_file import Values


class Run(Protocol):
    """The pipeline, in this process or behind a service."""

    def __call__(self, request: Request[Answer], /) -> Answer: ...


@dataclass(frozen=True)
class Findings(Generic[Answer]):
    """`names` are row numbers or paths, as `named_by` says. Labels that are times are in seconds, as the result is."""

    named_by: Literal["row", "path"]
    names: Sequence[int | str]
    labels: Array
    result: Answer
    table: LabelledTable | None = None
    columns: list[ColumnUse] = field(default_factory=list)
    time_kind: TimeKind | None = None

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


def judge_table(
    table: LabelledTable, request: Request[Answer], run: Run, images: ImageFiles | None = None
) -> Findings[Answer]:
    """`request` has the options. With `images`, those are judged in place of the table's other columns."""
    is_classes = isinstance(request, DetectRequest)
    labels = np.array(table.class_labels(), dtype=object) if is_classes else table.numeric_labels()
    shown, time_kind = (
        (labels, None) if is_classes else (_as_parsed(table.parsed_labels), table.parsed_labels.time_kind)
    )
    request = replace(request, labels=labels, groups=table.groups)
    if images:
        return Findings("path", images.names, shown, run(replace(request, images=images.paths)), table, [], time_kind)
    result = run(replace(request, features=table.features))
    copies = (copies_of_classes if is_classes else copies_of_numbers)(table.features, labels)
    result = replace(result, warnings=[*result.warnings, *copies])
    return Findings("row", range(1, len(labels) + 1), shown, result, table, table.uses, time_kind)


def judge_images(images: ImageSet, request: DetectRequest, run: Run) -> Findings[Detection]:
    result = run(replace(request, labels=images.labels, images=images.paths))
    return Findings("path", images.names, np.array(images.labels, dtype=object), result)


def _as_parsed(labels: Values) -> Array:
    if labels.words is None:
        return labels.numbers
    return np.where(np.isnan(labels.numbers), np.array(labels.words.to_pylist(), dtype=object), labels.numbers)
