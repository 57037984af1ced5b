"""Joining a source with the corrections made so far."""

from dataclasses import dataclass, replace

from labelsieve.api.options import AskedKind, CheckOptions
from labelsieve.errors import InputError
from labelsieve.io.judging import Run, request_for
from labelsieve.io.sources import Source
from labelsieve.review.contents import contents_of
from labelsieve.review.corrections import Corrections, Label, LabelKind, Round
from labelsieve.review.items import Items
from labelsieve.review.matching import reconciled


@dataclass(frozen=True)
class Review:
    items: Items
    corrections: Corrections

    @property
    def decided(self) -> dict[int, Label | None]:
        return {one.row: one.label for one in self.corrections.decisions if one.row is not None}

    @property
    def changes(self) -> dict[int, Label | None]:
        """None for a row that is dropped."""
        return {row: label for row, label in self.decided.items() if label != self.items.labels[row]}

    @property
    def needs_a_round(self) -> bool:
        """A round of version 1 cannot tell whether the items have changed, so it is finished first."""
        if not self.corrections.rounds:
            return True
        last, decided = self.corrections.rounds[-1], self.decided
        if last.checked is None:
            return all(one.row is None or one.row in decided for one in last.suspects)
        return last.checked != self.items.digest

    def with_decisions_of(self, other: "Review") -> "Review":
        """`other` may be of an earlier state of the data."""
        theirs = {name: getattr(other.corrections, name) for name in ("decisions", "rounds", "anchors")}
        return replace(self, corrections=reconciled(self.corrections.model_copy(update=theirs), self.items))

    def with_round(self, new: Round) -> "Review":
        """Of earlier rounds it keeps what the list of decisions shows."""
        decided, plain = self.decided, dict[str, object](unjudged=[], points=[])
        earlier = [
            one.model_copy(update=plain | {"suspects": [it for it in one.suspects if it.row in decided]})
            for one in self.corrections.rounds
        ]
        return replace(self, corrections=self.corrections.model_copy(update={"rounds": [*earlier, new]}))


def open_review(source: Source, corrections: Corrections, asked: AskedKind, run: Run) -> Review:
    """`run` is needed only to tell grades from classes, until the first decision."""
    table, before = source.table, corrections.label_names
    names = table.label_names if table else []
    is_other_name = bool(before and not set(before) & set(names))
    if is_other_name and not corrections.decisions:
        corrections = Corrections()
    elif is_other_name and table and before[0] in table.file.whole.names:
        raise _about_another_column(before[0])
    is_settled = asked == "auto" and (corrections.decisions or not table)
    kind = corrections.kind if is_settled and corrections.kind else _kind_of(source, asked, run)

    contents, columns = contents_of(source, corrections.columns if corrections.decisions else [])
    items = Items(source, kind, contents)
    rounds = corrections.rounds if corrections.kind in (kind, None) or corrections.decisions else []
    changes = {"label_names": names, "kind": kind, "columns": columns, "rounds": rounds}
    review = Review(items, reconciled(corrections.model_copy(update=changes), items))
    if is_other_name and corrections.decisions and not review.decided:
        raise _about_another_column(before[0])
    return review


def _about_another_column(name: str) -> InputError:
    return InputError(f"The decisions are about the column {name!r}; name other --corrections for this one.")


def _kind_of(source: Source, asked: AskedKind, run: Run) -> LabelKind:
    kind = request_for(source, CheckOptions(kind=asked), run)[1].kind
    if kind == "classes" or kind == "tags":
        return kind
    if source.table is None:
        raise InputError("These images have classes; give a list with a number for each.")
    time_kind = source.table.parsed_labels.time_kind
    return "numbers" if time_kind is None else "dates" if time_kind == "date" else "durations"
