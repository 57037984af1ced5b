"""What every format's reader gives: named Arrow columns, and the way back to the file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.api.results import Notice
from labelsieve.arrays import Indexes, Mask, spread

TEXT = pa.large_string()


@dataclass(frozen=True)
class CsvStyle:
    separator: str = ","
    encoding: str = "utf-8"
    has_decimal_commas: bool = False


@dataclass(frozen=True)
class Edit:
    """A cell's new content: `text` for a column that holds text, and `value` for one with a type. None empties it."""

    line: int
    column: int
    column_name: str
    text: str
    value: str | float | datetime | timedelta | list[str] | None


# From the rows to keep and the cells to change, the file again.
Rewrite = Callable[[Mask, Sequence[Edit]], bytes]


@dataclass(frozen=True, kw_only=True)
class Grid:
    """A column holds numbers, times, files' contents, a dictionary of typed text, or trimmed `TEXT` with "" for a gap.

    `lines` has each row's line in the file. There is no `rewrite` where that would lose something.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    lines: Indexes
    rewrite: Rewrite | None
    has_header: bool = True
    # Whether the format tells a string from a number, and a row from a note.
    is_typed: bool = False
    # Whether a column can hold only values of its own type.
    has_fixed_types: bool = False
    style: CsvStyle | None = None
    # Where columns were converted as they were read: some of them as text again.
    reread: Callable[[Sequence[int]], list[pa.ChunkedArray]] | None = None
    # The names of the file's columns that are not in `columns`.
    left_out: list[str] = field(default_factory=list)
    assumed: list[Notice] = field(default_factory=list)

    def texts(self, columns: Sequence[int]) -> list[pa.ChunkedArray]:
        """The cells as they are written or, in a typed format, as a CSV file would hold them."""
        if self.reread and any(self.columns[at].type != TEXT for at in columns):
            return self.reread(columns)
        return [as_texts(self.columns[at]) for at in columns]

    def only(self, keep: Mask) -> bytes:
        assert self.rewrite
        return self.rewrite(keep, ())

    def assuming(self, *notices: Notice) -> "Grid":
        return replace(self, assumed=[*self.assumed, *notices])

    def take(self, is_taken: Mask) -> "Grid":
        """The other rows stay in whatever `rewrite` writes."""
        rewrite = self.rewrite
        return replace(
            self,
            columns=[column.filter(is_taken) for column in self.columns],
            lines=self.lines[is_taken],
            rewrite=rewrite and (lambda keep, edits: rewrite(np.asarray(spread(keep, is_taken, True)), edits)),
            reread=lambda columns: [texts.filter(is_taken) for texts in self.texts(columns)],
        )


def holds_files(column: pa.ChunkedArray) -> bool:
    """Bytes or, as Hugging Face stores images, structs of bytes and a path."""
    kind = column.type
    if pa.types.is_struct(kind) and kind.get_field_index("bytes") >= 0:
        kind = kind.field("bytes").type
    return kind in (pa.binary(), pa.large_binary())


def is_text(column: pa.ChunkedArray) -> bool:
    return bool(column.type == TEXT or pa.types.is_dictionary(column.type))


def trimmed(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim_whitespace(texts.cast(TEXT).fill_null(""))


def as_texts(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if kind == TEXT:
        return column
    if pa.types.is_dictionary(kind) or pa.types.is_integer(kind):
        return trimmed(column)
    if pa.types.is_timestamp(kind) or pa.types.is_time(kind):  # Python's own types cannot hold nanoseconds
        seconds = pc.replace_substring_regex(trimmed(column), r"\.0+(Z|[+-]\d+)?$", r"\1")
        return pc.replace_substring_regex(seconds, " 00:00:00$", "")
    if holds_files(column) and pa.types.is_struct(kind) and kind.get_field_index("path") >= 0:
        return trimmed(pc.struct_field(column, "path"))
    column = column.cast(pa.duration("us"), safe=False) if pa.types.is_duration(kind) else column
    return trimmed(pa.chunked_array([list(map(as_text, column.to_pylist()))], TEXT))


def as_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
