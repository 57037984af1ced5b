"""A file's cells as text, before anything is known of headers or types."""

from collections.abc import Callable, Set
from dataclasses import dataclass


@dataclass(frozen=True)
class Grid:
    """`lines` has each record's line in the file. `without` gives the file again, less some records."""

    records: list[list[str]]
    lines: list[int]
    without: Callable[[Set[int]], bytes]
    # Whether the format itself settles what the comma in 1,234 is. None where it does not.
    has_decimal_commas: bool | None = None
