"""The summary's words for numeric labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labelsieve.api.results import RegressionFilter, SelfTest
from labelsieve.io.findings import Flagging


@dataclass(frozen=True)
class NumericWording:
    findings: Flagging
    result: RegressionFilter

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
        return [f"Without the flagged rows the mean label is {means[1]}, not {means[0]}, and the range {after}."]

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
