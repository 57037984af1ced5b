"""What the page shows of a review: the corrections, and a card for each item that they mention."""

from collections.abc import Callable
from typing import Any

from labelsieve.io.images.image_set import ImageSet
from labelsieve.review.items import Items
from labelsieve.review.matching import why_unmatched
from labelsieve.review.opening import Review

_LONGEST_CELL = 20_000
_MOST_CELLS = 4_000_000


def view_of(review: Review, picture_url: Callable[[int], str | None]) -> dict[str, Any]:
    items, corrections, table = review.items, review.corrections, review.items.source.table
    suspects = [one for done in corrections.rounds for one in (*done.suspects, *done.unjudged)]
    mentioned = (*corrections.decisions, *suspects, *(like for one in suspects for like in one.similar))
    rows = sorted({one.row for one in mentioned if one.row is not None})
    columns, cells = _cells_of(items, rows)
    images, lines = items.source.images, table.file.grid.lines[rows].tolist() if table else [None] * len(rows)
    return {
        "edition": items.edition,
        "rows": len(items.contents),
        "columns": columns,
        "classes": items.classes,
        "takes_new_classes": not (items.must_be_whole or (isinstance(images, ImageSet) and images.boxes)),
        "must_be_whole": items.must_be_whole,
        "has_images": bool(images),
        "is_checked": bool(corrections.rounds) and corrections.rounds[-1].checked == items.digest,
        "needs_a_round": review.needs_a_round,
        "corrections": corrections.model_dump(),
        "unmatched": {one.stamp: why_unmatched(one, items) for one in corrections.decisions if one.row is None},
        "cards": {
            str(row): {
                "item": vars(items.item(row)),
                "line": line,
                "cells": own,
                "picture": picture_url(row) if images else None,
            }
            for row, line, own in zip(rows, lines, cells, strict=True)
        },
    }


def _cells_of(items: Items, rows: list[int]) -> tuple[list[str], list[tuple[str, ...]]]:
    """Of a very wide table, only the first columns."""
    if (table := items.source.table) is None or not rows:
        return [], [()] * len(rows)
    hidden = {use.name for use in table.uses if use.note in ("images", "files")}
    shown = [at for at, name in enumerate(table.file.names) if at != table.label_column and name not in hidden]
    shown = shown[: max(1, _MOST_CELLS // len(rows))]
    texts = [column.take(rows).to_pylist() for column in table.file.grid.texts(shown)] if shown else []
    cut = [[cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…" for cell in one] for one in texts]
    return [table.file.names[at] for at in shown], list(zip(*cut, strict=True)) or [()] * len(rows)
