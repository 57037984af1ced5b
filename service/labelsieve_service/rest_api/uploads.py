"""A table file as an upload: multipart form data, answered as JSON or as a file to download."""

import io
from dataclasses import dataclass, fields
from typing import Any, Literal

import python_multipart
from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from labelsieve.errors import InputError
from labelsieve.regression.methods import DEFAULT_METHOD
from labelsieve_service.core import Core, DetectRequest, EstimateRequest, FilterRequest
from labelsieve_service.files.findings import Findings, detect_in_table, filter_table
from labelsieve_service.files.labelled_table import LabelledTable, TableOptions
from labelsieve_service.files.table_file import read_table_file
from labelsieve_service.rest_api.answers import json_response
from labelsieve_service.rest_api.bodies import validated

MEDIA_TYPE = "multipart/form-data"
_REPEATABLE = ("ignore", "missing")


class FileForm(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: bytes = Field(description="CSV, TSV, Excel, Parquet or JSON Lines.")
    no_header: bool = False
    sheet: str | None = None


class TableForm(FileForm):
    label: str = Field(description="The label column's name.")
    groups: str | None = Field(None, description="The name of a column of groups.")
    ignore: list[str] = Field([], description="Columns to leave out.")
    missing: list[str] = Field([], description="Values to read as missing.")
    seed: int = 0
    self_test: bool = False

    def table(self) -> LabelledTable:
        return LabelledTable(self.file, TableOptions(**self.model_dump(include=_names_in(TableOptions))))

    def options_for(self, request: type) -> dict[str, Any]:
        return self.model_dump(include=_names_in(request) - {"groups"})


class EstimateForm(TableForm):
    method: str = DEFAULT_METHOD

    def answer(self, core: Core) -> Response:
        def estimate(**request: Any) -> Any:
            return core.estimate_noise(EstimateRequest(**request))

        return _respond(filter_table(self.table(), estimate, **self.options_for(EstimateRequest)), None)


Download = Literal["report", "kept", "suggestions"] | None


class FilterForm(EstimateForm):
    false_discovery_rate: float | None = None
    top_k: int | None = None
    download: Download = Field(None, description="Answer with this file in place of JSON.")

    def answer(self, core: Core) -> Response:
        def judge(**request: Any) -> Any:
            return core.filter_regression(FilterRequest(**request))

        return _respond(filter_table(self.table(), judge, **self.options_for(FilterRequest)), self.download)


class DetectForm(TableForm):
    threshold: float | None = None
    false_discovery_rate: float | None = None
    top_k: int | None = None
    download: Download = Field(None, description="Answer with this file in place of JSON.")

    def answer(self, core: Core) -> Response:
        def judge(**request: Any) -> Any:
            return core.detect_label_noise(DetectRequest(**request))

        return _respond(detect_in_table(self.table(), judge, **self.options_for(DetectRequest)), self.download)


@dataclass(frozen=True)
class Column:
    name: str
    is_numeric: bool
    is_time: bool


class ColumnsForm(FileForm):
    def answer(self, core: Core) -> Response:
        file = read_table_file(self.file, "", no_header=self.no_header, sheet=self.sheet)
        columns = [Column(name, file.is_mostly_numbers(at), file.is_times(at)) for at, name in enumerate(file.names)]
        return json_response({"rows": len(file.positions), "columns": columns})


def read_form(content: bytes, content_type: str, kind: Any) -> Any:
    given: dict[str, Any] = {}

    def add(name: bytes | None, value: bytes) -> None:
        key = (name or b"").decode(errors="replace")
        if key in _REPEATABLE:
            given.setdefault(key, []).append(value)
        elif value or key == "file":  # a form's empty field is an option left out
            given[key] = value if key == "file" else value.decode(errors="replace")

    try:
        parser = python_multipart.create_form_parser(
            {"Content-Type": content_type.encode()},
            on_field=lambda field: add(field.field_name, field.value or b""),
            on_file=lambda file: add(file.field_name, _held_in_memory(file.file_object)),
            config={"MAX_MEMORY_FILE_SIZE": len(content) + 1},  # an upload never touches the disk
        )
        parser.write(content)
        parser.finalize()
    except ValueError as error:
        raise InputError("The body is not multipart form data; send the table as the field named file.") from error
    return validated(given, kind)


def _held_in_memory(file: Any) -> bytes:
    assert isinstance(file, io.BytesIO)
    return file.getvalue()


def _respond(findings: Findings, download: Download) -> Response:
    if download is None:
        added = {"labels": findings.labels, "time_kind": findings.time_kind, "columns": findings.columns}
        return json_response(vars(findings.result) | added)
    content = {"report": findings.report, "kept": findings.kept, "suggestions": findings.with_suggestions}[download]()
    media_type = "application/octet-stream" if download == "kept" else "text/csv"
    return Response(content, media_type=media_type, headers={"Content-Disposition": "attachment"})


def _names_in(kind: Any) -> set[str]:
    return {field.name for field in fields(kind)}
