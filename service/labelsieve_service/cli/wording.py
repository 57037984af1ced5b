"""What the summary asks of a kind of label."""

from typing import Any, Protocol

from labelsieve.api.results import Result, SelfTest


class Wording(Protocol):
    def why(self, row: int) -> str:
        """A flagged row's label, and what speaks against it."""

    def details(self, row: int) -> dict[str, Any]:
        """That row's own fields in the JSON."""

    def lines(self) -> list[str]:
        """What acting on the flags would do to the labels."""

    def figures(self) -> dict[str, Any]:
        """The same for the JSON."""

    def self_test(self, test: SelfTest) -> tuple[str, str]:
        """Its verdict, and what its sizes measure."""


def chance(result: Result, row: int) -> str:
    return "" if result.probability is None else f" ({min(result.probability[row], 0.99):.0%} likely wrong)"
