"""A file's way through the pipeline: it becomes a request, and the result is joined with its names and labels."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Protocol, TypeVar

import numpy as np
import pyarrow as pa

from labelsieve.api.options import DEFAULT_METHOD, CheckOptions
from labelsieve.api.requests import Answer, DetectRequest, FilterRequest, Request
from labelsieve.api.results import Detection, Result, Skipped
from labelsieve.arrays import Array, Indexes
from labelsieve.data.times import TimeKind
from labelsieve.errors import InputError
from labelsieve.explain.label_copies import label_copies
from labelsieve.io.class_names import class_names
from labelsieve.io.findings import Findings, Reference
from labelsieve.io.grid import TEXT
from labelsieve.io.images.image_set import ImageSet
from labelsieve.io.labelled_table import LabelledTable
from labelsieve.io.sources import Source
from labelsieve.io.table_file import Values
from labelsieve.kinds import Choice, check_asked_kind, kind_of_numbers, only_rows
from labelsieve.phrases import quoted

_Result = TypeVar("_Result", bound=Result)


class Run(Protocol):
    """The pipeline, in this process or behind a service."""

    def __call__(self, request: Request[Answer], /) -> Answer: ...


@dataclass(frozen=True)
class _Labels:
    """`shown` also has the cells that are no usable label."""

    sent: Array
    shown: Array
    time_kind: TimeKind | None = None


def judge_source(
    source: Source, request: Request[Answer], run: Run, reference: Source | None = None
) -> Findings[Answer]:
    """`request` has the options. The findings are of the source's rows alone."""
    table, labels, data = _prepared(source, reference, is_for_classes=isinstance(request, DetectRequest))
    rows, reasons = source.rows, dict(source.images.faults) if source.images else {}
    if labels.sent is not labels.shown and labels.shown.dtype == object:
        unread = (
            row for row in np.flatnonzero(labels.sent != labels.sent).tolist() if isinstance(labels.shown[row], str)
        )
        reasons |= {row: f"The label {quoted(labels.shown[row])} is not a number." for row in unread}
    result = run(replace(request, labels=labels.sent, **data))
    result = replace(result, warnings=[*result.warnings, *source.warnings], skipped=_reworded(result.skipped, reasons))
    if table and source.table and table is not source.table:
        source.table.assumed += table.assumed
    return Findings(
        labels=labels.shown[:rows],
        result=_of_first_rows(result, rows) if reference else result,
        table=source.table,
        images=source.images,
        columns=table.uses if table else [],
        time_kind=labels.time_kind,
        reference=None if reference is None else Reference(reference, labels.shown[rows:]),
    )


def request_for(
    source: Source, options: CheckOptions, run: Run, reference: Source | None = None
) -> tuple[FilterRequest | DetectRequest, Choice]:
    """The request that suits the labels."""
    choice = _kind_of(source, options, run, reference)
    request = FilterRequest if choice.kind in ("numbers", "grades") else DetectRequest
    for name, only_for in (("method", FilterRequest), ("threshold", DetectRequest)):
        if request is not only_for and getattr(options, name) != getattr(CheckOptions, name):
            raise InputError(f"{name} does not apply to {choice.kind}; leave it out.")
    return request(**{one.name: getattr(options, one.name) for one in fields(request.options_type)}), choice


def _kind_of(source: Source, options: CheckOptions, run: Run, reference: Source | None) -> Choice:
    table = source.table
    check_asked_kind(options.kind)
    if table and options.kind in ("auto", "classes") and table.has_tags:
        return Choice("tags", "each is a set", is_a_guess=False)
    if options.kind != "auto":
        return Choice(options.kind, "that was asked for", is_a_guess=False)
    if table is None:
        return Choice("classes", "they are names", is_a_guess=False)
    table = table.joined_with(reference.table) if reference and reference.table else table
    values = table.parsed_labels
    if values.time_kind:
        return Choice("numbers", f"they are {values.time_kind}s", is_a_guess=False)
    if table.file.is_codes(table.label_column) or not table.file.is_mostly_numbers(table.label_column):
        return Choice("classes", "they are names", is_a_guess=False)
    numbers = table.numeric_labels()
    if (options.method != DEFAULT_METHOD or options.threshold is not None) and not np.nansum(numbers % 1):
        return Choice(
            "numbers" if options.threshold is None else "classes", "an option applies to those alone", is_a_guess=False
        )

    def as_classes(rows: Indexes) -> Detection:
        _, _, data = _prepared(source, reference, is_for_classes=False)
        data.pop("reference", None)
        return run(DetectRequest(only_rows(numbers, rows), seed=options.seed, **data))

    return kind_of_numbers(numbers, as_classes)


def _prepared(
    source: Source, reference: Source | None, *, is_for_classes: bool
) -> tuple[LabelledTable | None, _Labels, dict[str, Any]]:
    """The table that is judged, with any reference's rows after its own; its labels; and the request's other data."""
    parts, table = [source, *([reference] if reference else [])], source.table
    if reference and (bool(source.images), bool(source.table)) != (bool(reference.images), bool(reference.table)):
        raise InputError("The reference is of another form than the input; give two tables, two lists or two folders.")
    data: dict[str, Any] = {
        "images": source.images and [one for part in parts if part.images for one in part.images.sources]
    }
    if reference:
        data["reference"] = np.repeat([False, True], [source.rows, reference.rows])
        table = table and reference.table and table.joined_with(reference.table)
    if table:
        labels = _labels_of(table, is_for_classes=is_for_classes)
        return table, labels, data | _columns_of(table, labels.sent)

    if not is_for_classes:
        raise InputError("These images have classes; use `labelsieve detect`, or give a list with a number for each.")
    sets = [part.images for part in parts if isinstance(part.images, ImageSet)]
    names = [label for one in sets for label in one.labels]
    if reference:
        names = class_names(pa.chunked_array([[name or "" for name in names]], TEXT), is_typed=True).names
    if all(one.groups for one in sets):
        data["groups"] = [group for one in sets for group in one.groups or ()]
    shown = np.array(names, dtype=object)
    return None, _Labels(shown, shown), data


def _labels_of(table: LabelledTable, *, is_for_classes: bool) -> _Labels:
    if not is_for_classes:
        return _Labels(table.numeric_labels(), _as_parsed(table.parsed_labels), table.parsed_labels.time_kind)
    names = np.fromiter(table.tag_labels() if table.has_tags else table.class_labels(), object)
    return _Labels(names, names)


def _columns_of(table: LabelledTable, labels: Array) -> dict[str, Any]:
    """Beside images or texts, a column that copies the label is its name or its number."""
    texts, items, features = table.texts, table.keys("item"), table.features
    if features is not None and (texts or table.has_images) and not table.has_tags and labels.dtype.kind in "fO":
        rows = np.flatnonzero((labels == labels) & (labels != np.array(None)))
        codes = labels[rows] if labels.dtype.kind == "f" else np.unique(labels[rows], return_inverse=True)[1]
        copies = label_copies(features, rows, codes)
        for column in (at for at, name in enumerate(table.file.names) if name in copies):
            table.ignore(column, "a copy of the label")
        features = table.features
    if features is None and not (texts or items or table.has_images):
        raise InputError(f"No column beside {table.label_name!r} can be used; add those that the label depends on.")
    keys = {"groups": table.keys("groups"), "items": items, "sources": table.keys("source")}
    return {"features": features, "texts": texts, **keys}


def _of_first_rows(result: _Result, rows: int) -> _Result:
    """`similar` still counts on into the reference."""
    changes: dict[str, Any] = {}
    for name, value in vars(result).items():
        if isinstance(value, np.ndarray) and name not in ("confusion", "histogram"):
            changes[name] = value[:rows]
        elif name in ("conflicts", "copies"):
            changes[name] = [members for members in value if max(members) < rows]
    changes |= {"keep_ratio": float(changes["keep"].mean())} if "keep" in changes else {}
    return replace(result, **changes, skipped=[one for one in result.skipped if one.index < rows])


def _reworded(skipped: list[Skipped], reasons: Mapping[int, str]) -> list[Skipped]:
    return [Skipped(row.index, reasons[row.index]) if row.index in reasons else row for row in skipped]


def _as_parsed(labels: Values) -> Array:
    if labels.words is None:
        return labels.numbers
    return np.where(np.isnan(labels.numbers), np.array(labels.words.to_pylist(), dtype=object), labels.numbers)
