"""The one way in, for a file or a frame whose kind of label is not stated."""

import os
from dataclasses import fields, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from labelsieve.api.arrays import exact_cells
from labelsieve.api.options import CheckOptions
from labelsieve.api.requests import Answer, FilterRequest, Request
from labelsieve.api.results import Detection, RegressionFilter
from labelsieve.api.tables import Origin, index_mismatch
from labelsieve.context import Context
from labelsieve.data.frames import frame_of
from labelsieve.data.times import as_times
from labelsieve.errors import InputError
from labelsieve.io.findings import Flagging
from labelsieve.io.frames import table_of_frame
from labelsieve.io.judging import judge_source, request_for
from labelsieve.io.options import TableOptions
from labelsieve.io.sources import DEFAULT_LABEL, Source, about_the_reference, read_source, source_of_table
from labelsieve.local.models import Model, cache_for, with_models
from labelsieve.pipeline import run

_GIVEN_LABELS = "the labels"


def check(
    table: Any,
    label: Any = None,
    *,
    reference: Any = None,
    model: Model | str | Path | None = None,
    text_model: Model | str | Path | None = None,
    no_encoder: bool = False,
    **options: Any,
) -> RegressionFilter | Detection:
    """Finds the wrong labels in a file, an image folder, or a pandas, polars or Arrow table.

    `label` names a column, or one for each annotator, or is the labels themselves. The result's `kind` says whether
    they were judged as numbers, grades, classes or tags; `kind="numbers"` or `"classes"` settles it. The other options
    are those of `labelsieve check`, such as `source`, `ignore` and `top_k`.
    """
    reading_names, check_names = ({one.name for one in fields(kind)} for kind in (TableOptions, CheckOptions))
    if unknown := options.keys() - reading_names - check_names:
        raise TypeError(
            f"check() has no option {min(unknown)!r}; it has {', '.join(sorted(reading_names | check_names))}."
        )
    for name in options.keys() & {"ignore", "text", "missing"}:
        values = options[name]
        options[name] = list(map(str, values if isinstance(values, list | tuple) else [values]))
    options |= {
        name: str(options[name]) for name in ("source", "item", "groups", "images") if options.get(name) is not None
    }
    reading = TableOptions(**{name: options[name] for name in options.keys() & reading_names})
    checking = CheckOptions(**{name: options[name] for name in options.keys() & check_names})

    def run_here(request: Request[Answer], /) -> Answer:
        request = with_models(request, model, text_model, no_encoder=no_encoder)
        return run(request, Context(cache=cache_for(request)))

    source = _source_of(table, label, reading)
    known = None if reference is None else _reference_of(reference, label, table, reading)
    request, (kind, reason, _) = request_for(source, checking, run_here, known)
    findings: Flagging = judge_source(source, replace(request, explain=True), run_here, known)
    labels, result = findings.labels, findings.result
    if findings.time_kind:
        labels = as_times(np.array([one if isinstance(one, float) else np.nan for one in labels]), findings.time_kind)
    is_a_frame = not isinstance(table, str | os.PathLike)
    has_its_rows = is_a_frame and source.table is not None and source.table.file.row_numbers is None
    if has_its_rows and kind == "classes" and isinstance(result, Detection):
        labels, result = _as_spelled(table, label, findings, result)
    columns = {name: values for name, values in findings.places.items() if not (is_a_frame and name == "line")}
    index = getattr(table, "index", None) if hasattr(table, "iloc") else None
    if index is not None and not has_its_rows:
        index = index[np.array(findings.names) - 1] if findings.images is None else None
    notes = [f"Judged as {kind}, since {reason}.", *(notice.message for notice in findings.assumed)]
    result.with_origin(Origin(labels, index, {findings.named_by: findings.names} | columns, notes, kind))
    return result


def _source_of(table: Any, label: Any, reading: TableOptions) -> Source:
    names = _column_names_in(label, table)
    if isinstance(table, str | os.PathLike):
        if names is None:
            raise InputError("label is not a column's name; for a file, name the column.")
        return read_source(Path(table), names, reading)
    if names is not None:
        file = table_of_frame(table, names[0] if names else DEFAULT_LABEL)
    elif mismatch := index_mismatch(FilterRequest(table, label)):
        raise InputError(mismatch)
    elif getattr(label, "ndim", 1) > 1:
        raise InputError("label has several columns; put them in the table, and give their names.")
    else:
        names = [_name_of_labels(label)]
        file = table_of_frame(table, names[0], label)
    # A frame's paths lead from the working folder.
    return source_of_table(file, names, reading, Path("frame"))


def _column_names_in(label: Any, table: Any) -> list[str] | None:
    """None where it holds the labels themselves. A few names, of which some are the table's, are not those."""
    if label is None or isinstance(label, str | Integral):
        return [] if label is None else [str(label)]
    columns = getattr(table, "column_names", getattr(table, "columns", ()))
    if isinstance(label, tuple) and label in list(columns):
        return [str(label)]
    is_a_list = isinstance(label, list | tuple) or type(label).__name__.endswith("Index")
    if is_a_list and (isinstance(table, str | os.PathLike) or 0 < len(label) <= len(columns) != 0):
        names = list(map(str, label))
        return names if not len(columns) or (len(label) != len(table) and set(names) & set(map(str, columns))) else None
    return None


def _name_of_labels(labels: Any) -> str:
    return _GIVEN_LABELS if getattr(labels, "name", None) in (None, "") else str(labels.name)


def _reference_of(reference: Any, label: Any, table: Any, reading: TableOptions) -> Source:
    """Where the table's labels came beside it, the reference's are in a column of their name, or beside it too."""
    with about_the_reference():
        if isinstance(reference, tuple):
            features, labels = reference
            name = (
                _name_of_labels(label)
                if (names := _column_names_in(label, table)) is None
                else (names or [DEFAULT_LABEL])[0]
            )
            return source_of_table(table_of_frame(features, name, labels), name, reading, Path("frame"))
        return _source_of(
            reference, _name_of_labels(label) if _column_names_in(label, table) is None else label, reading
        )


def _as_spelled(table: Any, label: Any, findings: Flagging, result: Detection) -> tuple[Any, Detection]:
    """In a frame, the class 3 is a number and not its name."""
    assert findings.table is not None
    frame, name = frame_of(table), findings.table.label_name
    if _column_names_in(label, table) is None:
        cells = exact_cells(label)
    elif frame and name in frame.names:
        cells = exact_cells(frame.columns[frame.names.index(name)])
    else:
        return findings.labels, result
    spelled = {
        name: cell for name, cell in zip(findings.labels, cells, strict=True) if isinstance(cell, Real | np.bool_)
    }

    def respelled(names: Any) -> Any:
        return np.fromiter((None if name is None else spelled.get(name, name) for name in names), object)

    classes = respelled(result.classes).tolist()
    return respelled(findings.labels), replace(result, suggested=respelled(result.suggested), classes=classes)
