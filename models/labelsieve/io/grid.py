"""What every format's reader gives: named Arrow columns, and the way back to the file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, time

import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.arrays import Indexes, Mask

TEXT = pa.large_string()


@dataclass(frozen=True, kw_only=True)
class Grid:
    """A column holds numbers, times, a dictionary, or trimmed `TEXT` with "" for a gap.

    `lines` has each row's line in the file. `only` gives the file again, with some of its rows.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    lines: Indexes
    only: Callable[[Mask], bytes]
    has_header: bool = True
    # True where the format suggests decimal commas; False where a point is always a decimal point; otherwise None.
    has_decimal_commas: bool | None = False
    # Where numbers were parsed from text: some columns' text again.
    reread: Callable[[Sequence[int]], list[pa.ChunkedArray]] | None = None

    def texts(self, columns: Sequence[int]) -> list[pa.ChunkedArray]:
        """The cells as they are written or, in a typed format, as a CSV file would hold them."""
        if self.reread and any(self.columns[at].type != TEXT for at in columns):
            return self.reread(columns)
        return [as_texts(self.columns[at]) for at in columns]


def trimmed(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim_whitespace(texts.cast(TEXT).fill_null(""))


def as_texts(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if column.type == TEXT:
        return column
    return trimmed(pa.chunked_array([list(map(as_text, column.to_pylist()))], TEXT))


def as_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
