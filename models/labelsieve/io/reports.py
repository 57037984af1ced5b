"""The files that findings are written to."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labelsieve.api.declaration import declared
from labelsieve.api.results import Classes, Codes, Detection, Flags, Numbers, RegressionFilter
from labelsieve.io.csv_writer import as_csv
from labelsieve.io.findings import Flagging

# These have their places in a report. A result's other per-row fields follow in the order of their declaration.
_LEADING = {
    RegressionFilter: ("flagged", "score", "suggested", "lower", "upper", "noise", "probability", "skipped"),
    Detection: ("flagged", "score", "suggested", "likelihood", "conflict", "skipped"),
}
_PER_ROW_TYPES = (Numbers, Numbers | None, Flags, Codes, Classes)
_IN_THE_LABELS_UNITS = ("suggested", "lower", "upper")


def report(findings: Flagging) -> bytes:
    """One line for each input row or image, in input order."""
    result, rows = findings.result, range(len(findings.names))
    reasons = {row.index: row.reason for row in result.skipped}
    columns: dict[str, Any] = {"flagged": result.flagged, "skipped": list(map(reasons.get, rows))}
    for field in declared(type(result)):
        if field.type in _PER_ROW_TYPES and field.name != "keep":
            values = getattr(result, field.name)
            values = findings.as_cells(values) if field.name in _IN_THE_LABELS_UNITS else values
            columns[field.name] = [None] * len(rows) if values is None else values
    if isinstance(result, Detection):
        conflicts = {row: number for number, members in enumerate(result.conflicts, 1) for row in members}
        columns["conflict"] = list(map(conflicts.get, rows))
    first = {findings.named_by: findings.names, "label": findings.as_cells(findings.labels)}
    return as_csv(list((first | dict.fromkeys(_LEADING[type(result)]) | columns).items()))


def kept(findings: Flagging) -> bytes:
    """The input again, less its flagged rows."""
    assert findings.table is not None
    return findings.table.file.grid.only(~findings.result.flagged)


def suggestions(findings: Flagging) -> bytes:
    """Every row as CSV, with a suggestion beside each flagged label."""
    table, result = findings.table, findings.result
    assert table is not None
    texts = table.file.grid.texts(range(len(table.file.names)))
    columns: list[tuple[str, Any]] = [
        (name, one.to_pylist()) for name, one in zip(table.file.names, texts, strict=True)
    ]
    shown = np.full(len(result.flagged), None)
    shown[result.flagged] = findings.as_cells(result.suggested[result.flagged])
    if isinstance(result, RegressionFilter) and not findings.time_kind:
        shown[result.flagged] = list(map(_rounded, shown[result.flagged], result.slip[result.flagged]))
    name, after = table.label_name, table.label_column + 1
    columns[after:after] = [(f"{name}_suggested", shown), (f"{name}_flagged", result.flagged)]
    return as_csv(columns)


WRITERS: dict[str, Callable[[Flagging], bytes]] = {"report": report, "kept": kept, "suggestions": suggestions}


def _rounded(suggested: float, slip: str | None) -> float:
    """A forecast has six digits, but never fewer than its whole part has. A restored label has all of its own."""
    if slip not in (None, "default"):
        return float(f"{suggested:.15g}")
    return float(f"{suggested:.6g}") if abs(suggested) < 1e5 else float(np.round(suggested))
