"""A file's cells as text, before anything is known of headers or types."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

from labelsieve_service.files.limits import check_cells


@dataclass(frozen=True)
class Grid:
    """`lines` has each record's line in the file. `without` gives the file again, less some records."""

    records: list[list[str]]
    lines: list[int]
    without: Callable[[Set[int]], bytes]
    # True where the format suggests decimal commas; False where a point is always a decimal point; otherwise None.
    has_decimal_commas: bool | None = False
    # Whether the format itself names the columns, in the first record.
    has_names: bool = False


def records_of(columns: Iterable[tuple[str, list[Any]]]) -> list[list[str]]:
    """The names, then the rows. A column of equally long lists, such as embeddings, becomes one column a position."""
    flat: list[list[str]] = []
    for name, values in columns:
        lengths = {len(value) if isinstance(value, list) else -1 for value in values if value is not None}
        if len(lengths) == 1 and (length := lengths.pop()) > 0:
            check_cells(len(values) * (len(flat) + length))
            flat += [[f"{name}[{at}]", *(as_text(value and value[at]) for value in values)] for at in range(length)]
        else:
            flat.append([name, *map(as_text, values)])
    return list(map(list, zip(*flat, strict=True)))


def as_text(value: object) -> str:
    """A typed cell as a CSV file would hold it, so that every format is read by the same rules."""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
