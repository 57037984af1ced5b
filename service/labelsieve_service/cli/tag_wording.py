"""The summary's words for sets of tags."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from labelsieve.api.results import Detection, SelfTest
from labelsieve.phrases import listed


@dataclass(frozen=True)
class TagWording:
    result: Detection

    def details(self, row: int) -> dict[str, Any]:
        return {"tags": [one for one in self.result.tags if one.index == row]}

    def lines(self) -> list[str]:
        counts = [
            f"{one['tag']} ({one['missing']:,} missing, {one['extra']:,} extra)" for one in self.figures()["tags"]
        ]
        return [f"Flagged by tag: {listed(counts, 6)}"] if counts else []

    def figures(self) -> dict[str, Any]:
        """Of each flagged row's likeliest problem."""
        likeliest = {one.index: one for one in reversed(self.result.tags) if self.result.flagged[one.index]}.values()
        counts, totals = Counter((one.tag, one.problem) for one in likeliest), Counter(one.tag for one in likeliest)
        return {
            "tags": [
                {"tag": tag} | {kind: counts[tag, kind] for kind in ("missing", "extra")}
                for tag, _ in totals.most_common()
            ]
        }

    def self_test(self, test: SelfTest) -> tuple[str, str]:
        caught, planted = sum(level.caught for level in test.levels), sum(level.planted for level in test.levels)
        return f"caught {caught:,} of {planted:,} rows that lost or gained a tag", "tags changed:"
