"""A file's cells as text, before anything is known of headers or types."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from datetime import datetime, time


@dataclass(frozen=True)
class Grid:
    """`lines` has each record's line in the file. `without` gives the file again, less some records."""

    records: list[list[str]]
    lines: list[int]
    without: Callable[[Set[int]], bytes]
    # Whether the format itself settles what the comma in 1,234 is. None where it does not.
    has_decimal_commas: bool | None = None
    # Whether the format itself names the columns, in the first record.
    has_names: bool = False


def as_text(value: object) -> str:
    """A typed cell as a CSV file would hold it, so that every format is read by the same rules."""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
