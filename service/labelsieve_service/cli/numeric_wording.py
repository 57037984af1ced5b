"""The summary's words for numeric labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labelsieve.api.results import RegressionFilter, SelfTest
from labelsieve.data.columns import Kind, kind_of
from labelsieve.io.findings import Flagging
from labelsieve_service.cli.wording import chance

_UNDONE = {
    "decimal": "a slipped decimal point",
    "unit": "in another unit",
    "sign": "a wrong sign",
    "digits": "two digits exchanged",
}
_NOT_UNDONE = {"default": "one value typed in many times", "shift": "in a block of labels that slid to other rows"}


@dataclass(frozen=True)
class NumericWording:
    findings: Flagging
    result: RegressionFilter

    def why(self, row: int) -> str:
        label, lower, upper = self.findings.labels[row], self.result.lower[row], self.result.upper[row]
        # Enough digits to tell the interval's ends apart, and no more.
        decimals = int(np.clip(1 - np.floor(np.log10((upper - lower) or abs(upper) or 1)), 0, 12))
        usual = " to ".join(self.findings.as_text(end, f",.{decimals}f") for end in sorted({lower, upper}))
        slip = self.result.slip[row]
        # The interval is no evidence where it holds the label, or rests on the other half of an exchange.
        is_evidence = not slip or (slip != "exchange" and not lower <= label <= upper)
        is_vote = any(column.use == "item" for column in self.findings.columns)
        beside = f", where {'its item has' if is_vote else 'rows like it have'} {usual}" if is_evidence else ""
        cause = f"; {self._slip_in_words(row)}" if slip else ""
        return f"{self.findings.as_text(label)}{beside}{chance(self.result, row)}{cause}"

    def details(self, row: int) -> dict[str, Any]:
        return {"slip": self.result.slip[row]}

    def lines(self) -> list[str]:
        figures, as_text = self.figures()["labels"], self.findings.as_text
        if self.result.keep.all() or "kept" not in figures:
            return []
        is_time = self.findings.time_kind is not None
        means = [as_text(one["mean"] if is_time else float(f"{one['mean']:.5g}")) for one in figures.values()]
        ranges = [f"{as_text(one['lowest'])} to {as_text(one['highest'])}" for one in figures.values()]
        after = f"stays {ranges[0]}" if ranges[0] == ranges[1] else f"is {ranges[1]}, not {ranges[0]}"
        return [f"Without them the mean label is {means[1]}, not {means[0]}, and the range {after}."]

    def figures(self) -> dict[str, Any]:
        """The mean and the range of the judged labels, and of those that are kept."""
        judged = ~np.isnan(self.result.score)
        samples = {"all": judged, "kept": judged & self.result.keep}
        labels = {name: self.findings.labels[rows].astype(float) for name, rows in samples.items() if rows.any()}
        return {
            "labels": {
                name: {"mean": some.mean(), "lowest": some.min(), "highest": some.max()}
                for name, some in labels.items()
            }
        }

    def self_test(self, test: SelfTest) -> tuple[str, str]:
        size, unit = test.detectable_error, " seconds" if self.findings.time_kind else ""
        verdict = (
            "no size tried was caught reliably" if size is None else f"errors of {size:g}{unit} or more are caught"
        )
        return verdict, "off by"

    def _slip_in_words(self, row: int) -> str:
        slip, suggested = self.result.slip[row], self.result.suggested[row]
        if slip in _NOT_UNDONE:
            return _NOT_UNDONE[slip]
        cause = f"exchanged with {self._column_holding(row, suggested)}" if slip == "exchange" else _UNDONE[slip]
        return f"{cause}, so probably {self.findings.as_text(suggested)}"

    def _column_holding(self, row: int, value: float) -> str:
        """Of the columns with that value in the row, the one in which it is most extreme."""
        assert self.findings.table is not None
        features = self.findings.table.features
        assert features is not None
        extremity = {
            name: abs((column.to_numpy() < value).mean() - 0.5)
            for name, column in zip(features.column_names, features.columns, strict=True)
            if kind_of(column) is Kind.NUMBER and column[row].as_py() == value
        }
        return str(max(extremity, key=extremity.__getitem__, default="another column"))
