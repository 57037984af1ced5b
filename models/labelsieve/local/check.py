"""The one way in, for a file or a frame whose kind of label is not stated."""

import os
from collections.abc import Sequence
from dataclasses import fields, replace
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
from labelsieve.io.sources import Source, read_source, source_of_table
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
    reading = TableOptions(**{name: options[name] for name in options.keys() & reading_names})
    checking = CheckOptions(**{name: options[name] for name in options.keys() & check_names})

    def run_here(request: Request[Answer], /) -> Answer:
        request = with_models(request, model, text_model, no_encoder=no_encoder)
        return run(request, Context(cache=cache_for(request)))

    source = _source_of(table, label, reading)
    known = None if reference is None else _source_of(reference, label, reading)
    request, kind, reason = request_for(source, checking, run_here, known)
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
    is_a_name = label is None or isinstance(label, str | int)
    names: Sequence[str] | None = None if label is None else [str(label)] if is_a_name else label
    if isinstance(table, str | os.PathLike):
        if not (is_a_name or (isinstance(label, list | tuple) and all(isinstance(one, str) for one in label))):
            raise InputError("label is not a column's name; for a file, name the column.")
        return read_source(Path(table), names, reading)
    file = table_of_frame(table, {})
    if not (
        is_a_name or (isinstance(label, list | tuple) and all(isinstance(one, str) and file.has(one) for one in label))
    ):
        if mismatch := index_mismatch(FilterRequest(table, label)):
            raise InputError(mismatch)
        file, names = table_of_frame(table, {_GIVEN_LABELS: label}), [_GIVEN_LABELS]
    # A frame's paths lead from the working folder.
    return source_of_table(file, names, reading, Path("frame"))


def _as_spelled(table: Any, label: Any, findings: Flagging, result: Detection) -> tuple[Any, Detection]:
    """In a frame, the class 3 is a number and not its name."""
    assert findings.table is not None
    frame, name = frame_of(table), findings.table.label_name
    column = frame.columns[frame.names.index(name)] if frame and name in frame.names else label
    if column is None or isinstance(column, str):
        return findings.labels, result
    cells = exact_cells(table[name] if hasattr(table, "iloc") and name in table else column)
    spelled = {name: cell for name, cell in zip(findings.labels, cells, strict=True) if not isinstance(cell, str)}

    def respelled(names: Any) -> Any:
        return np.fromiter((None if name is None else spelled.get(name, name) for name in names), object)

    classes = respelled(result.classes).tolist()
    return respelled(findings.labels), replace(result, suggested=respelled(result.suggested), classes=classes)
