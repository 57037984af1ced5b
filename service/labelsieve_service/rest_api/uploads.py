"""A table file as an upload, answered as JSON or as a file to download."""

from typing import Any

from fastapi import Response

from labelsieve.api.declaration import picked
from labelsieve.api.requests import Request
from labelsieve.io.judging import judge_source
from labelsieve.io.options import FileOptions, TableOptions
from labelsieve.io.reports import WRITERS
from labelsieve.io.sources import about_the_reference, read_content
from labelsieve.io.table_file import read_table_file
from labelsieve_service.core import Core
from labelsieve_service.rest_api.answers import Column, TableColumns, json_response


def judge_upload(kind: type[Request[Any]], form: dict[str, Any], core: Core) -> Response:
    reading, limits = picked(TableOptions, form), core.context.limits
    source = read_content(form["file"], form["label"], reading, limits)
    with about_the_reference():
        reference = read_content(form["reference"], form["label"], reading, limits) if form["reference"] else None
    explain = form["explain"] or form.get("download") == "report"
    request = kind(**vars(picked(kind.options_type, form)), model=form["model"], explain=explain)
    findings = judge_source(source, request, core.run, reference)
    if download := form.get("download"):
        media_type = "application/octet-stream" if download == "kept" else "text/csv"
        return Response(
            WRITERS[download](findings), media_type=media_type, headers={"Content-Disposition": "attachment"}
        )
    added: dict[str, Any] = {"labels": findings.labels, "time_kind": findings.time_kind, "columns": findings.columns}
    added |= {"assumed": findings.assumed, "lines": list(findings.places["line"]), "ids": findings.places.get("id")}
    return json_response(vars(findings.result) | added)


def list_columns(form: dict[str, Any], core: Core) -> Response:
    file = read_table_file(form["file"], "", picked(FileOptions, form), core.context.limits)
    columns = [Column(name, file.is_mostly_numbers(at), file.is_times(at)) for at, name in enumerate(file.names)]
    return json_response(TableColumns(file.rows, columns))
