"""Request bodies. Pydantic checks the options; checking the rows with it would cost more than judging them."""

import base64
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, ValidationError
from pydantic_core import from_json

from labelsieve import limits
from labelsieve.errors import InputError
from labelsieve.regression.methods import DEFAULT_METHOD, METHODS
from labelsieve_service.core import DetectRequest, EstimateRequest, FilterRequest

Listed = TypeVar("Listed")
Rows = SkipValidation[list[Listed] | None]

_TABLE_EXAMPLE: dict[str, Any] = {
    "features": [[size, "old" if size % 20 else "new"] for size in range(30, 230, 10)],
    "labels": [61, 79, 102, 118, 141, 160, 178, 201, 222, 2390, 261, 279, 301, 322, 338, 361, 380, 399, 422, 441],
}


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    seed: int = Field(0, description="The same request and seed give the same answer.")


class EstimateBody(_Body):
    model_config = ConfigDict(json_schema_extra={"examples": [_TABLE_EXAMPLE]})

    labels: Rows[float | str | None] = Field(None, description="A number or an ISO 8601 date a row; null for none.")
    features: Rows[list[float | str | None]] = Field(None, description="Rows of numbers, text, dates and nulls.")
    predictions: Rows[float | list[float]] = Field(
        None, description="Instead of features: out-of-sample predictions, one number or one list of K a row."
    )
    groups: Rows[float | str | None] = Field(None, description="Rows of one group stay in one fold.")
    method: str = Field(DEFAULT_METHOD, examples=[name for name, kind in METHODS.items() if kind.estimates_noise])
    parameters: dict[str, float] | None = Field(None, description="The method's constants, by name.")
    self_test: bool = Field(False, description="Also report how large a planted error must be to be caught.")

    def request(self) -> EstimateRequest:
        return EstimateRequest(**dict(self))


class FilterBody(EstimateBody):
    method: str = Field(DEFAULT_METHOD, examples=list(METHODS))
    false_discovery_rate: float | None = Field(
        None, description="In place of the automatic cut: the share of right labels among the dropped to stay under."
    )
    top_k: int | None = Field(None, description="In place of the automatic cut: drop the k most suspect rows.")

    def request(self) -> FilterRequest:
        return FilterRequest(**dict(self))


class DetectBody(_Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "labels": ["cat", "dog", "cat", "dog"],
                    "classes": ["cat", "dog"],
                    "probabilities": [[0.9, 0.1], [0.2, 0.8], [0.02, 0.98], [0.1, 0.9]],
                    "threshold": 0.9,
                }
            ]
        }
    )

    labels: Rows[str | int | None] = Field(None, description="A class name or integer for each row; null for none.")
    images: Rows[Annotated[str, Field(json_schema_extra={"contentEncoding": "base64"})] | None] = Field(
        None, description="An image file for each row, in base64."
    )
    model: str | None = Field(None, description="A file in the model folder, without .onnx.")
    probabilities: Rows[list[float]] = Field(None, description="Instead of images: out-of-sample probabilities.")
    classes: Rows[str | int] = Field(None, description="The class of each probability column.")
    features: Rows[list[float | str | None]] = Field(
        None, description="Instead of images: table rows or embeddings, on which a classifier is cross-validated."
    )
    groups: Rows[float | str | None] = Field(None, description="Rows of one group stay in one fold.")
    threshold: float | None = Field(None, description="Flag differing predictions whose likelihood reaches this.")
    top_k: int | None = Field(None, description="Flag the k differing predictions of highest likelihood.")
    false_discovery_rate: float | None = Field(
        None, description="In place of the automatic cut: the share of right labels among the flagged to stay under."
    )
    self_test: bool = Field(False, description="Also report how many planted errors are caught.")

    def request(self) -> DetectRequest:
        return replace(DetectRequest(**dict(self)), images=None if self.images is None else _decoded(self.images))


Body = TypeVar("Body", bound=BaseModel)


def read_body(content: bytes, kind: type[Body]) -> Body:
    try:
        # Python writes NaN and Infinity into JSON. Reading them lets the checks name their row.
        fields = from_json(content, allow_inf_nan=True)
    except ValueError as error:
        raise InputError(f"The body is not JSON ({error}); send one JSON object.") from error
    if not isinstance(fields, dict):
        raise InputError("The body is not a JSON object; send one, with labels as a field.")
    return validated({name: value for name, value in fields.items() if value is not None}, kind)


def validated(fields: dict[str, Any], kind: type[Body]) -> Body:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            shown = name if name.isidentifier() and len(name) < 40 else "One name"
            raise InputError(f"{shown} is not a field of this request; use {', '.join(kind.model_fields)}.") from None
        if fault["type"] == "missing":
            raise InputError(f"{name} is missing; send it as a field.") from None
        raise InputError(f"{name} is not usable; {fault['msg'].replace('Input', 'it', 1)}.") from None


def _decoded(images: Any) -> list[bytes]:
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
