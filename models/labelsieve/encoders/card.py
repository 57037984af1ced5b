"""The metadata that makes an ONNX file a labelsieve model. docs/images.md describes the format."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from pydantic import TypeAdapter, ValidationError

from labelsieve.api.results import Notice
from labelsieve.encoders.decoding import Preprocessing
from labelsieve.errors import ModelError

FORMAT_VERSION = 1
_PREFIX = "labelsieve."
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

    def to_metadata(self) -> dict[str, str]:
        entries = {"format_version": FORMAT_VERSION, **asdict(self)}
        return {_PREFIX + name: json.dumps(value) for name, value in entries.items()}

    @staticmethod
    def from_metadata(metadata: Mapping[str, str]) -> "ModelCard":
        entries = {name.removeprefix(_PREFIX): text for name, text in metadata.items() if name.startswith(_PREFIX)}
        if "format_version" not in entries:
            raise ModelError(
                "The model has no labelsieve metadata; make it with `labelsieve train` or `labelsieve export-backbone`."
            )
        if entries["format_version"] != str(FORMAT_VERSION):
            raise ModelError(f"The model's format is newer than version {FORMAT_VERSION}; upgrade labelsieve.")
        try:
            fields = {name: json.loads(text) for name, text in entries.items()}
            if fields.get("cut") and isinstance(fields.get("preprocessing"), dict):
                fields["preprocessing"].setdefault("white_levels", _WHITE_LEVELS_IF_ABSENT)
            return TypeAdapter(ModelCard).validate_python(fields)
        except (ValidationError, json.JSONDecodeError) as error:
            raise ModelError("The model's metadata is damaged; train or copy the model again.") from error
