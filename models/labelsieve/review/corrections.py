"""The corrections file: a person's decisions, and the rounds that they were made in. docs/review.md has the format."""

import uuid
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from labelsieve.errors import InputError

FORMAT_VERSION = 2

# A class's name, a number, a date or a duration as text, "" for none, or a list of tags.
Label = str | list[str]
LabelKind = Literal["numbers", "dates", "durations", "classes", "tags"]


class Item(BaseModel):
    """A row, image or box, as it was when this was written. Version 1 knew no `content`.

    `copies` counts the items of that content and label. `row` is its position when the data was last opened.
    """

    path: str
    given: Label = ""
    content: str | None = None
    copies: int = 1
    row: int | None = None


class Decision(Item):
    """`label` equals `given` where the label was kept, and is None where the item was dropped."""

    label: Label | None
    round: int
    stamp: str = Field(default_factory=lambda: uuid.uuid4().hex)


class Suspect(Item):
    suggested: Label
    likelihood: float | None = None
    probability: float | None = None
    is_flagged: bool = False
    reason: str = ""
    similar: list[Item] = []


class Round(BaseModel):
    """`checked` is a hash of the items that the round judged. `more` counts the suspects that it had no room for."""

    suspects: list[Suspect]
    histogram: dict[str, list[int]]
    warnings: list[str]
    checked: str | None = None
    more: int = 0
    unjudged: list[Suspect] = []
    unjudged_count: int = 0
    why_not_judged: str | None = None
    notes: list[str] = []
    # Of some rows, the suggested and the given number.
    points: list[tuple[float, float]] = []


class _Versioned(BaseModel):
    format_version: int = FORMAT_VERSION


class Corrections(_Versioned):
    """`label_names` and `columns` name the columns of the labels and of a row's content. `anchors` has, for each class,
    some of its items' contents.
    """

    label_names: list[str] = []
    kind: LabelKind | None = None
    columns: list[str] = []
    anchors: dict[str, list[str]] = {}
    decisions: list[Decision] = []
    rounds: list[Round] = []

    @classmethod
    def read(cls, content: bytes | str, name: str) -> "Corrections":
        try:
            stated = _Versioned.model_validate_json(content)
            if stated.format_version > FORMAT_VERSION:
                raise InputError(f"{name} was written by a newer labelsieve; upgrade to open it.")
            if stated.model_fields_set:
                corrections = cls.model_validate_json(content)
                return corrections._from_version_1() if corrections.format_version == 1 else corrections
        except ValidationError:
            pass
        raise InputError(f"{name} is not a corrections file; mend it, or name another with --corrections.")

    def _from_version_1(self) -> "Corrections":
        """It was for classes, and kept the decisions that later ones had overruled."""
        standing = {decision.path: decision for decision in self.decisions}
        changes = {"format_version": FORMAT_VERSION, "kind": "classes", "decisions": list(standing.values())}
        return self.model_copy(update=changes)
