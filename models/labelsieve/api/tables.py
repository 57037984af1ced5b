"""A result as a report's columns, as a data frame, and as a few lines for a notebook."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from .arrays import as_numpy, exact_cells

# These have their places in a report. A result's other per-row fields follow in the order of their declaration.
_LEADING = {
    "noise": ("flagged", "score", "suggested", "lower", "upper", "noise", "probability", "skipped"),
    "likelihood": ("flagged", "score", "suggested", "likelihood", "conflict", "skipped"),
}
_NOT_COLUMNS = ("keep", "confusion", "histogram")
_WORST_TO_SHOW, _SOURCES_TO_SHOW = 8, 5


@dataclass(frozen=True)
class Origin:
    """What a result was made from. `index` is a frame's, and `columns` let a person find a row."""

    labels: Any = None
    index: Any = None
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    notes: Sequence[str] = ()
    kind: str | None = None


def origin_of(request: Any) -> Origin:
    indexes = _indexes_of(request)
    labels = request.labels.copy() if hasattr(request.labels, "copy") else request.labels
    return Origin(labels, next(iter(indexes.values()), None))


def index_mismatch(request: Any) -> str | None:
    """Rows are matched by position, so frames in different orders would be judged as if shuffled."""
    indexes = list(_indexes_of(request).items())
    for name, index in indexes[1:]:
        if len(index) == len(indexes[0][1]) and not index.equals(indexes[0][1]):
            return f"{name} has another index than {indexes[0][0]}; align them, or pass .to_numpy() to go by position."
    return None


def _indexes_of(request: Any) -> dict[str, Any]:
    names = "features", "labels", "texts", "groups", "items", "sources", "reference"
    indexes = {name: one.index for name in names if hasattr(one := getattr(request, name), "iloc")}
    # A frame that was made from a model's output has 0, 1, 2... for an index, which says nothing of its order.
    for name in ("predictions", "probabilities", "confirmed", "images"):
        one = vars(request).get(name)
        if one is not None and hasattr(one, "iloc") and one.index.tolist() != list(range(len(one))):
            indexes[name] = one.index
    return indexes


def report_columns(result: Any) -> dict[str, Any]:
    """Those after the row's name and its label."""
    rows, fields = range(len(result.score)), vars(result)
    columns: dict[str, Any] = dict.fromkeys(next(names for key, names in _LEADING.items() if key in fields))
    columns |= {name: one for name, one in fields.items() if isinstance(one, np.ndarray) and name not in _NOT_COLUMNS}
    columns |= {"flagged": getattr(result, "flagged", None), "skipped": _by_row(result.skipped, "reason", rows)}
    if "conflicts" in fields:
        columns["conflict"] = numbered(result.conflicts, len(rows))
        if any(isinstance(one, list) for one in result.suggested):
            problems = groupby(result.tags, lambda one: one.index)
            named = {row: "; ".join(f"{one.problem} {one.tag}" for one in some) for row, some in problems}
            columns["problem"] = list(map(named.get, rows))
    columns |= {name: _by_row(result.explanations, name, rows) for name in ("reason", "similar")}
    return {name: [None] * len(rows) if values is None else values for name, values in columns.items()}


def numbered(sets: list[list[int]], rows: int) -> list[int | None]:
    numbers = {row: number for number, members in enumerate(sets, 1) for row in members}
    return list(map(numbers.get, range(rows)))


def _by_row(entries: Sequence[Any], name: str, rows: range) -> list[Any]:
    return list(map({entry.index: getattr(entry, name) for entry in entries}.get, rows))


class Shown:
    """What every result offers beside its fields. Its origin is no field, and never travels."""

    __slots__ = ("_origin",)

    @property
    def origin(self) -> Origin:
        return getattr(self, "_origin", Origin())

    @property
    def kind(self) -> str | None:
        """From `check`: numbers, grades, classes or tags."""
        return self.origin.kind

    def with_origin(self: Any, origin: Origin) -> Any:
        object.__setattr__(self, "_origin", origin)
        return self

    def __setstate__(self, state: Any) -> None:
        for part in state if isinstance(state, tuple) else (state,):
            for name, value in part.items():
                object.__setattr__(self, name, value)

    def to_frame(self) -> Any:
        """A pandas frame with a report's columns, on the input's index. `similar` holds that index's values."""
        import pandas

        origin, columns = self.origin, report_columns(self)
        rows, labels = len(columns["score"]), self._labels()
        if labels is not None and labels.dtype.kind in "mM":
            for name in ("suggested", "lower", "upper"):
                columns[name] = pandas.to_timedelta(columns[name], unit="s") + np.zeros((), labels.dtype)
        if origin.index is not None:
            columns["similar"] = [one and [origin.index[at] for at in one if at < rows] for one in columns["similar"]]
        columns = {"row": np.arange(1, rows + 1), "label": labels} | columns | {**origin.columns}
        return pandas.DataFrame(columns, origin.index)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline()}>"

    def _repr_html_(self: Any) -> str:
        columns, index, labels = report_columns(self), self.origin.index, self._labels()
        doubtful = np.flatnonzero(self.doubtful)
        worst = doubtful[np.argsort(-self.score[doubtful], kind="stable")[:_WORST_TO_SHOW]].tolist()
        names = [
            name
            for name in ("flagged", "suggested", "probability", "reason")
            if worst and columns[name][worst[0]] is not None
        ]
        rows = [
            [
                row if index is None else index[row],
                "" if labels is None else labels[row],
                *(columns[name][row] for name in names),
            ]
            for row in worst
        ]
        sources = [
            [one.source, one.rows, f"{one.noise_rate:.0%}", one.habit or ""] for one in self.sources[:_SOURCES_TO_SHOW]
        ]
        notes = [*self.origin.notes, *(f"Warning: {warning.message}" for warning in self.warnings)]
        return (
            f"<p><strong>{html.escape(self._headline())}</strong></p>"
            + "".join(f"<p>{html.escape(note)}</p>" for note in notes)
            + _table(["index", "label", *names], rows)
            + _table(["source", "labels", "wrong", "habit"], sources)
        )

    def _headline(self: Any) -> str:
        counts = {name: getattr(self, name).sum() for name in ("flagged", "doubtful") if hasattr(self, name)}
        counts |= {name: len(found) for name in ("skipped", "warnings") if (found := getattr(self, name))}
        kind = f" of {self.kind}" if self.kind else ""
        return f"{len(self.score):,} rows{kind}; " + ", ".join(f"{name} {count:,}" for name, count in counts.items())

    def _labels(self: Any) -> Any:
        labels = self.origin.labels
        array = as_numpy(labels)
        if array is None or array.ndim == 1:
            return array
        return array[:, 0] if array.shape[1] == 1 else np.fromiter(map(list, exact_cells(array)), object)


def _table(heads: list[str], rows: list[list[Any]]) -> str:
    def line(cells: Sequence[Any], tag: str) -> str:
        texts = (f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

    return f"<table>{line(heads, 'th')}{''.join(line(row, 'td') for row in rows)}</table>" if rows else ""
