"""Response bodies: their schemas, derived from the results' declarations, and the fast path that writes them."""

from dataclasses import dataclass
from typing import Any, Literal, cast

import orjson
from fastapi import Response
from pydantic import BaseModel, Field, create_model

from labelsieve.api.declaration import declared
from labelsieve.api.results import Classes, ClassValue, Codes, Counts, Flags, Notice, Numbers, Result
from labelsieve.data.times import TimeKind
from labelsieve.io.labelled_table import ColumnUse

_JSON_TYPES: dict[object, Any] = {
    Numbers: list[float | None],
    Numbers | None: list[float | None] | None,
    Flags: list[bool],
    Codes: list[str | None],
    Classes: list[ClassValue | list[ClassValue] | None],
    Counts: list[list[int]],
}


class Problem(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


@dataclass(frozen=True)
class Column:
    name: str
    is_numeric: bool
    is_time: bool


@dataclass(frozen=True)
class TableColumns:
    rows: int
    columns: list[Column]


class ListedModel(BaseModel):
    name: str
    kind: Literal["classifier", "backbone", "text encoder"] | None = None
    hash: str | None = None
    classes: list[ClassValue] | None = None
    training: dict[str, Any] | None = None
    error: str | None = Field(None, description="In place of the others, for a file that cannot be used.")


class Models(BaseModel):
    models: list[ListedModel]


_ADDED_FOR_AN_UPLOAD = {
    "labels": (list[float | str | list[str] | None], "each row's label, as it was read."),
    "lines": (list[int], "each row's line in the file, or its row in the sheet."),
    "ids": (list[str | None], "each row's cell in the table's id column, if it has one."),
    "columns": (list[ColumnUse], "how each of the other columns was used."),
    "assumed": (list[Notice], "what was assumed in reading the file."),
    "time_kind": (TimeKind, "set where the labels are times, in seconds."),
}


def answer_model(kind: type[Result]) -> type[BaseModel]:
    fields: dict[str, Any] = {
        field.name: (_JSON_TYPES.get(field.type, field.type), Field(description=field.about.text))
        for field in declared(kind)
    }
    for name, (shape, text) in _ADDED_FOR_AN_UPLOAD.items():
        fields[name] = cast(Any, shape) | None, Field(None, description=f"For an upload: {text}")
    return create_model(kind.__name__, **fields)


def json_response(result: Result | TableColumns | dict[str, Any]) -> Response:
    content = orjson.dumps(result, default=_as_list, option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(content, media_type="application/json")


def _as_list(array: Any) -> Any:
    return array.tolist()
