"""Response bodies: their schemas, derived from the results' declarations, and the fast path that writes them."""

from typing import Any

import orjson
from fastapi import Response
from pydantic import BaseModel, Field, create_model

from labelsieve.api.declaration import declared
from labelsieve.api.results import Classes, ClassValue, Codes, Counts, Flags, Numbers, Result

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


def answer_model(kind: type[Result]) -> type[BaseModel]:
    fields: dict[str, Any] = {
        field.name: (_JSON_TYPES.get(field.type, field.type), Field(description=field.about.text))
        for field in declared(kind)
    }
    return create_model(kind.__name__, **fields)


def json_response(result: Result | dict[str, Any]) -> Response:
    content = orjson.dumps(result, default=_as_list, option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(content, media_type="application/json")


def _as_list(array: Any) -> Any:
    return array.tolist()
