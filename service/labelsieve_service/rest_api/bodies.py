"""JSON bodies, derived from the requests' declarations.

Pydantic checks the options alone: checking the rows with it would cost more than judging them.
"""

import base64
from collections.abc import Iterable
from typing import Annotated, Any, get_origin

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, ValidationError, create_model
from pydantic_core import from_json

from labelsieve.api.declaration import Declared, declared
from labelsieve.api.requests import REQUESTS, Answer, DetectRequest, Request
from labelsieve.api.results import Embeddings
from labelsieve.errors import InputError
from labelsieve.limits import Limits
from labelsieve_service.rest_api.json_size import check_json_size

_NUMERIC_EXAMPLE: dict[str, Any] = {
    "features": [[size, "old" if size % 20 else "new"] for size in range(30, 230, 10)],
    "labels": [61, 79, 102, 118, 141, 160, 178, 201, 222, 2390, 261, 279, 301, 322, 338, 361, 380, 399, 422, 441],
}
_CLASS_EXAMPLE: dict[str, Any] = {
    "labels": ["cat", "dog", "cat", "dog"],
    "classes": ["cat", "dog"],
    "probabilities": [[0.9, 0.1], [0.2, 0.8], [0.02, 0.98], [0.1, 0.9]],
    "threshold": 0.9,
}


def _body_model(kind: type[Request[Any]]) -> type[BaseModel]:
    example = _CLASS_EXAMPLE if kind is DetectRequest else _NUMERIC_EXAMPLE
    config = ConfigDict(extra="forbid", strict=True, val_json_bytes="base64", json_schema_extra={"examples": [example]})
    fields = model_fields(field for field in declared(kind) if field.type != Embeddings | None)
    return create_model(kind.__name__, __config__=config, **fields)


def model_fields(fields: Iterable[Declared]) -> dict[str, Any]:
    def type_of(field: Declared) -> Any:
        shape = field.about.json
        if shape is None:
            return field.type
        return Annotated[shape | None, SkipValidation] if get_origin(shape) is list else shape | None

    return {field.name: (type_of(field), Field(field.default, description=field.about.text)) for field in fields}


BODIES = {kind: _body_model(kind) for kind in REQUESTS}


def read_body(content: bytearray, kind: type[Request[Answer]], limits: Limits) -> Request[Answer]:
    check_json_size(content, limits)
    try:
        # Python writes NaN and Infinity into JSON. Reading them lets the checks name their row.
        given = from_json(content, allow_inf_nan=True)
    except ValueError as error:
        raise InputError(f"The body is not JSON ({error}); send one JSON object.") from error
    content.clear()  # the work needs the memory
    if not isinstance(given, dict):
        raise InputError("The body is not a JSON object; send one, with labels as a field.")
    fields = validated({name: value for name, value in given.items() if value is not None}, BODIES[kind])
    if fields["images"] is not None:
        fields["images"] = _decoded(fields["images"], limits)
    return kind(**fields)


def validated(fields: dict[str, Any], model: type[BaseModel]) -> dict[str, Any]:
    try:
        return dict(model.model_validate(fields))
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            shown = name if name.isidentifier() and len(name) < 40 else "One name"
            raise InputError(f"{shown} is not a field of this request; use {', '.join(model.model_fields)}.") from None
        if fault["type"] == "missing":
            raise InputError(f"{name} is missing; send it as a field.") from None
        raise InputError(f"{name} is not usable; {fault['msg'].replace('Input', 'it', 1)}.") from None


def _decoded(images: Any, limits: Limits) -> list[bytes]:
    if not isinstance(images, list):
        raise InputError("images is not a list; send one image file for each row.")
    limits.check("images", images=len(images))
    contents = []
    for row, text in enumerate(images):
        try:
            # The base64 command folds its lines.
            contents.append(b"" if text is None else base64.b64decode("".join(text.split()), validate=True))
        except (ValueError, AttributeError):
            raise InputError(f"images[{row}] is not base64; send the file's content in base64, or null.") from None
    return contents
