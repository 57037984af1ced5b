"""The metadata that makes an ONNX file a labelsieve model for images. docs/images.md describes the format."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter, ValidationError

from labelsieve.api.results import Notice
from labelsieve.encoders.decoding import Preprocessing
from labelsieve.encoders.session import damaged

# A trained model without the key learnt from 16-bit images on their full scale.
_WHITE_LEVELS_IF_ABSENT = (65535, 0)


@dataclass(frozen=True)
class StoredCut:
    """For each class, the `log_odds` at which its labels are as likely wrong as right, and its share of the set."""

    log_odds: list[float]
    shares: list[float]
    warnings: list[Notice] = field(default_factory=list)
    slope: float = 1.0
    doubt_above: float = 0.25


@dataclass(frozen=True)
class ModelCard:
    """A backbone has no classes and no cut: its output is an embedding."""

    classes: list[str]
    preprocessing: Preprocessing
    cut: StoredCut | None
    training: dict[str, str | int | float]

    @staticmethod
    def of(fields: dict[str, Any]) -> "ModelCard":
        if fields.get("cut") and isinstance(fields.get("preprocessing"), dict):
            fields["preprocessing"].setdefault("white_levels", _WHITE_LEVELS_IF_ABSENT)
        try:
            return TypeAdapter(ModelCard).validate_python(fields)
        except ValidationError as error:
            raise damaged() from error
