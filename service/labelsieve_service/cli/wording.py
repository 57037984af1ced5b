"""What the summary asks of a kind of label."""

from typing import Any, Protocol

from labelsieve.api.results import SelfTest


class Wording(Protocol):
    def details(self, row: int) -> dict[str, Any]:
        """A flagged row's own fields in the JSON."""

    def lines(self) -> list[str]:
        """What acting on the flags would do to the labels."""

    def figures(self) -> dict[str, Any]:
        """The same for the JSON."""

    def self_test(self, test: SelfTest) -> tuple[str, str]:
        """Its verdict, and what its sizes measure."""
