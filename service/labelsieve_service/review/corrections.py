"""The corrections file: a person's decisions, and the rounds that they were made in. docs/review.md has the format."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from labelsieve.atomic import write_atomically
from labelsieve.errors import InputError

FORMAT_VERSION = 1


class Decision(BaseModel):
    """`label` equals `given` where the label was kept, and is None where the image was discarded."""

    path: str
    given: str
    label: str | None
    round: int


class Suspect(BaseModel):
    path: str
    suggested: str
    likelihood: float


class Round(BaseModel):
    suspects: list[Suspect]
    histogram: dict[str, list[int]]
    warnings: list[str]


class _Versioned(BaseModel):
    format_version: int


class Corrections(_Versioned):
    """Decisions stand in the order in which they were made. The last one about an image holds."""

    decisions: list[Decision] = []
    rounds: list[Round] = []

    @classmethod
    def load(cls, path: Path) -> "Corrections":
        if not path.exists():
            return cls(format_version=FORMAT_VERSION)
        content = path.read_bytes()
        try:
            if _Versioned.model_validate_json(content).format_version > FORMAT_VERSION:
                raise InputError(f"{path} was written by a newer labelsieve; upgrade to open it.")
            return cls.model_validate_json(content)
        except ValidationError as error:
            raise InputError(
                f"{path} is not a corrections file; mend it, or name another with --corrections."
            ) from error

    def save(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json(indent=1).encode())

    def standing(self) -> dict[str, Decision]:
        return {decision.path: decision for decision in self.decisions}
