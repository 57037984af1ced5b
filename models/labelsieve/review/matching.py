"""Finding what was decided on in the data as it is now. An item goes by its content; its name only breaks ties."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from labelsieve.api.declaration import name_of
from labelsieve.review.corrections import Corrections, Decision, Item, Label
from labelsieve.review.items import Items, names_in

Known = TypeVar("Known", bound=Item)

_ANCHORS_A_CLASS, _FEWEST_ANCHORS = 20, 3
_SHARE_THAT_MOVED = 0.8


def reconciled(corrections: Corrections, items: Items) -> Corrections:
    """With today's names for classes and items, and each one's `row`. That is None where nothing matches."""
    matcher = _Matcher(items, _renamed_classes(corrections, items))
    rounds = []
    for one in corrections.rounds:
        suspects = [
            suspect.model_copy(update={"similar": matcher.found(suspect.similar)})
            for suspect in matcher.found(one.suspects)
        ]
        histogram = {matcher.renamed.get(name, name): counts for name, counts in one.histogram.items()}
        changes = {"suspects": suspects, "unjudged": matcher.found(one.unjudged), "histogram": histogram}
        rounds.append(one.model_copy(update=changes))
    decisions = matcher.found(corrections.decisions)
    # A class that has gone keeps its anchors, for the decisions that still name it.
    anchors = {name: one for name, one in corrections.anchors.items() if name not in matcher.renamed} | _anchors(items)
    return corrections.model_copy(update={"decisions": decisions, "rounds": rounds, "anchors": anchors})


def why_unmatched(decision: Decision, items: Items) -> str:
    labels = [items.labels[row] for row in items.rows_of(decision.content)] if decision.content else []
    if not labels:
        return "It is no longer in the data, or its content has changed."
    if decision.given in labels:
        return "It had exact copies, and some have gone, so it may be one of those."
    return "Its label has been changed since."


class _Matcher:
    def __init__(self, items: Items, renamed: Mapping[str, str]) -> None:
        self._items, self.renamed = items, renamed
        self._by_name: dict[str, list[int]] = {}
        self._by_label: dict[str, dict[str, dict[str, int]]] = {}

    def found(self, known: Sequence[Known]) -> list[Known]:
        """No two get the same row. Those that still have their names choose first."""
        known = [one.model_copy(update=self._with_new_names(one)) for one in known]
        choices = list(map(self._choices, known))
        rows, taken = dict[int, int](), set[int]()
        for at, one in enumerate(known):
            if (row := choices[at].get(one.path)) is not None and row not in taken:
                rows[at] = row
                taken.add(row)
        for at in (at for at in range(len(known)) if at not in rows):
            if (row := next((row for row in choices[at].values() if row not in taken), None)) is not None:
                rows[at] = row
                taken.add(row)
        return [one.model_copy(update=self._placed(one, rows.get(at))) for at, one in enumerate(known)]

    def _choices(self, one: Item) -> dict[str, int]:
        """Rows by their names. A row that already has the decided label is the item after its correction."""
        decided = one.label if isinstance(one, Decision) else None
        if one.content is None:
            named = self._rows_named(one.path)
            rows = [row for row in named if not one.given or self._items.labels[row] in (one.given, decided)]
            return {one.path: rows[0]} if rows else {}
        by_label = self._rows_by_label(one.content)
        same = by_label.get(name_of(one.given), {})
        if len(same) >= one.copies:
            return same
        if self._items.source.images and one.path in same:  # a row's number is no name to go by
            return {one.path: same[one.path]}
        return {} if decided in (None, one.given) else by_label.get(name_of(decided), {})

    def _placed(self, one: Item, row: int | None) -> dict[str, Any]:
        if row is None:
            return {"row": None}
        now = self._items.item(row)
        return vars(now) if now.given == one.given or one.content is None else {"row": row, "path": now.path}

    def _with_new_names(self, one: Item) -> dict[str, Label]:
        def renamed(label: Label) -> Label:
            names = sorted({self.renamed.get(name, name) for name in names_in(label)})
            return names if isinstance(label, list) else "".join(names)

        labels = {name: getattr(one, name, None) for name in ("given", "label", "suggested")}
        return {name: renamed(label) for name, label in labels.items() if label and self.renamed}

    def _rows_by_label(self, content: str) -> dict[str, dict[str, int]]:
        if content not in self._by_label:
            self._by_label[content] = found = defaultdict[str, dict[str, int]](dict)
            for row in self._items.rows_of(content):
                name, rows = self._items.name(row), found[name_of(self._items.labels[row])]
                rows[f"{name} {row}" if name in rows else name] = row
        return self._by_label[content]

    def _rows_named(self, name: str) -> list[int]:
        if not self._by_name:
            for row in range(len(self._items.contents)):
                self._by_name.setdefault(self._items.name(row), []).append(row)
        return self._by_name.get(name, [])


def _anchors(items: Items) -> dict[str, list[str]]:
    """The lowest hashes of each class: a sample that the items' order does not change."""
    anchors: dict[str, dict[str, None]] = {name: {} for name in items.classes}
    for row in np.argsort(items.contents).tolist() if anchors else ():
        for name in names_in(items.labels[row]):
            if len(anchors[name]) < _ANCHORS_A_CLASS:
                anchors[name][f"{items.contents[row]:016x}"] = None
    return {name: list(contents) for name, contents in anchors.items()}


def _renamed_classes(corrections: Corrections, items: Items) -> dict[str, str]:
    """A class was renamed, or merged into another, if nearly all of its anchors have left it for that one."""
    anchors, renamed, present = corrections.anchors, {}, set(items.classes)
    decided = {one.content: (one.given, one.label) for one in corrections.decisions}
    for old, contents in anchors.items():
        found = []
        for content in contents:
            labels = [items.labels[row] for row in items.rows_of(content)]
            # A move that a decision accounts for says nothing of its class.
            if labels and not any(label in decided.get(content, ()) for label in labels):
                found.append({name for label in labels for name in names_in(label)})
        moves = Counter(name for names in found if old not in names for name in names)
        # Among tags, or rows with many copies, the anchors have other names too. The one that is new is the rename.
        likely = [name for name, count in moves.items() if count >= _SHARE_THAT_MOVED * len(found)]
        likely = [name for name in likely if name not in anchors] or (likely if items.kind == "classes" else [])
        if len(likely) == 1 and (old not in present or len(found) >= _FEWEST_ANCHORS):
            renamed[old] = likely[0]
    return renamed
