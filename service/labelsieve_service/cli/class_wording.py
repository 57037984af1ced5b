"""The summary's words for class labels."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from labelsieve.api.results import Detection, SelfTest
from labelsieve.io.findings import Flagging
from labelsieve.phrases import listed


@dataclass(frozen=True)
class ClassWording:
    findings: Flagging
    result: Detection

    def details(self, row: int) -> dict[str, Any]:
        return {}

    def lines(self) -> list[str]:
        shares = [
            f"{one['class']} ({one['flagged']:,} of {one['rows']:,}, {one['flagged'] / one['rows']:.1%})"
            for one in self.figures()["classes"]
            if one["flagged"]
        ]
        return [f"Flagged by class: {listed(shares)}"] if shares else []

    def figures(self) -> dict[str, Any]:
        """The classes that lose the largest share come first."""
        marks = ~np.isnan(self.result.probability), self.result.flagged, self.result.doubtful
        rows, flagged, doubtful = (Counter(self.findings.labels[marked]) for marked in marks)
        return {
            "classes": [
                {"class": name, "rows": rows[name], "flagged": flagged[name], "doubtful": doubtful[name]}
                for name in sorted(rows, key=lambda name: (-flagged[name] / rows[name], name))
            ]
        }

    def self_test(self, test: SelfTest) -> tuple[str, str]:
        caught, planted = sum(level.caught for level in test.levels), sum(level.planted for level in test.levels)
        verdict = f"caught {caught:,} of {planted:,} labels that were changed to the likeliest other class"
        return verdict, "right class ahead by at least"
