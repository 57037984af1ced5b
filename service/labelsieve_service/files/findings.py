"""A result joined with the names and labels that it is about, from which the outputs are written."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from labelsieve.arrays import Mask
from labelsieve_service.files.dates import TimeKind, as_texts
from labelsieve_service.files.label_copies import copies_of_classes, copies_of_numbers
from labelsieve_service.files.labelled_table import ColumnUse, LabelledTable
from labelsieve_service.files.report import as_csv


@dataclass(frozen=True)
class Findings:
    """`result` is the library's or the client's. `names` are row numbers or paths, as `named_by` says.

    Labels that are times are in seconds, as the result is.
    """

    named_by: str
    names: Sequence[Any]
    labels: Any
    result: Any
    table: LabelledTable | None = None
    columns: list[ColumnUse] = field(default_factory=list)
    time_kind: TimeKind | None = None

    @property
    def is_numeric(self) -> bool:
        return hasattr(self.result, "keep")

    @property
    def flagged(self) -> Mask:
        return np.asarray(~self.result.keep if self.is_numeric else self.result.flagged)

    def as_cells(self, values: Any) -> Any:
        """Values in the label's units, as a file holds them."""
        return values if self.time_kind is None else as_texts(values, self.time_kind, self._has_time_of_day)

    def as_text(self, value: float, form: str = ",.12g") -> str:
        return format(value, form) if self.time_kind is None else str(self.as_cells(np.array([value]))[0])

    @cached_property
    def _has_time_of_day(self) -> bool:
        return bool(np.nanmax(self.labels % 86_400))

    def report(self) -> bytes:
        """One line for each input row or image, in input order."""
        result, rows = self.result, range(len(self.names))
        columns = {self.named_by: self.names, "label": self.as_cells(self.labels), "flagged": self.flagged}
        columns |= {"score": result.score, "suggested": self.as_cells(result.suggested)}
        if self.is_numeric:
            probability = [None] * len(rows) if result.probability is None else result.probability
            columns |= {"lower": self.as_cells(result.lower), "upper": self.as_cells(result.upper)}
            columns |= {"noise": result.noise, "probability": probability}
        else:
            conflicts = {row: number for number, members in enumerate(result.conflicts, 1) for row in members}
            columns |= {"likelihood": result.likelihood, "conflict": [conflicts.get(row) for row in rows]}
        reasons = {row.index: row.reason for row in result.skipped}
        columns["skipped"] = [reasons.get(row) for row in rows]
        if self.is_numeric:
            columns |= {"doubtful": result.doubtful, "slip": result.slip}
        else:
            columns |= {"probability": result.probability, "doubtful": result.doubtful}
        return as_csv(list(columns.items()))

    def kept(self) -> bytes:
        assert self.table is not None
        return self.table.file.with_only(~self.flagged)

    def with_suggestions(self) -> bytes:
        """Every row as CSV, with a suggestion beside each flagged label."""
        assert self.table is not None
        file, name, after = self.table.file, self.table.label_name, self.table.label_column + 1
        columns: list[tuple[str, Any]] = list(zip(file.names, file.columns, strict=True))
        suggested = self.as_cells(self.result.suggested)
        if self.is_numeric and not self.time_kind:
            suggested = list(map(_rounded, suggested, self.result.slip))
        shown = [value if is_flagged else None for value, is_flagged in zip(suggested, self.flagged, strict=True)]
        columns[after:after] = [(f"{name}_suggested", shown), (f"{name}_flagged", self.flagged)]
        return as_csv(columns)


def _rounded(suggested: float, slip: str | None) -> float:
    """A forecast has six digits, but never fewer than its whole part has. A restored label has all of its own."""
    if slip not in (None, "default"):
        return float(f"{suggested:.15g}")
    return float(f"{suggested:.6g}") if abs(suggested) < 1e5 else float(np.round(suggested))


def filter_table(table: LabelledTable, filter_regression: Any, **options: Any) -> Findings:
    labels = table.numeric_labels()
    result = filter_regression(features=table.features, labels=labels, groups=table.groups, **options)
    return with_numeric_labels(_of_table(table, table.parsed_labels, result, copies_of_numbers(table, labels)))


def detect_in_table(table: LabelledTable, detect_label_noise: Any, **options: Any) -> Findings:
    labels = table.class_labels()
    result = detect_label_noise(features=table.features, labels=labels, groups=table.groups, **options)
    return _of_table(table, labels, result, copies_of_classes(table, labels))


def with_numeric_labels(findings: Findings) -> Findings:
    kinds: dict[str, TimeKind] = {"M": "date", "m": "duration"}
    if (kind := kinds.get(findings.labels.dtype.kind)) is None:
        return findings
    elapsed = findings.labels - np.datetime64(0, "us") if kind == "date" else findings.labels
    return replace(findings, labels=elapsed / np.timedelta64(1, "s"), time_kind=kind)


def _of_table(table: LabelledTable, labels: Any, result: Any, warnings: list[Any]) -> Findings:
    result = replace(result, warnings=[*result.warnings, *warnings])
    return Findings("row", range(1, len(labels) + 1), labels, result, table, table.uses)
