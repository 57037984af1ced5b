"""Response bodies: the schemas for the OpenAPI document, and the fast path that writes results in their shape."""

from typing import Any

import orjson
from fastapi import Response
from pydantic import BaseModel, Field

from labelsieve.results import Notice, Provenance, Result, SelfTest, Skipped

PerRow = list[float | None]


class _Answer(BaseModel):
    noise_rate: float = Field(description="The estimated share of wrong labels.")
    skipped: list[Skipped] = Field(description="Rows that were not judged. Their other fields are null.")
    warnings: list[Notice]
    cached: bool = Field(description="Whether the models' predictions came from the cache.")
    provenance: Provenance
    self_test: SelfTest | None


class EstimateAnswer(_Answer):
    suggested: PerRow = Field(description="The likely true label.")
    lower: PerRow
    upper: PerRow
    noise: PerRow = Field(description="The estimated error in the label's units, positive where it is too high.")
    score: PerRow = Field(description="Ranks the rows, most suspect highest.")
    probability: PerRow | None = Field(description="The chance that the label is wrong, where the method gives one.")
    doubtful: list[bool] = Field(description="Worth a person's look. It includes every row that is not kept.")
    slip: list[str | None] = Field(description="The common slip that fits, which `suggested` then undoes.")


class FilterAnswer(EstimateAnswer):
    keep: list[bool]
    keep_ratio: float


class DetectAnswer(_Answer):
    flagged: list[bool] = Field(description="By default, the rows that are safe to act on with nobody looking.")
    doubtful: list[bool] = Field(description="Worth a person's look. It includes every flagged row.")
    probability: PerRow = Field(description="The chance that the label is wrong.")
    score: PerRow = Field(description="Ranks all rows, most suspect highest.")
    suggested: list[str | int | bool | None] = Field(description="The predicted class, as the caller spells it.")
    likelihood: PerRow = Field(description="The predicted class's probability.")
    classes: list[str | int | bool]
    confusion: list[list[int]] = Field(description="Flagged rows: given class down, suggested class across.")
    histogram: list[list[int]] = Field(
        description="For each given class, 20 likelihood bins over the rows whose prediction and label differ."
    )
    conflicts: list[list[int]] = Field(description="Rows that are copies, or nearly, and whose labels disagree.")


class Problem(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def json_response(result: Result | dict[str, Any]) -> Response:
    content = orjson.dumps(result, default=_as_list, option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(content, media_type="application/json")


def _as_list(array: Any) -> Any:
    return array.tolist()
