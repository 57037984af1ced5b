"""The columns of a format that has types of its own, in the types that a `Grid` holds."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.api.results import Notice
from labelsieve.arrays import Indexes
from labelsieve.data.columns import TIME_TYPE
from labelsieve.io.grid import TEXT, Grid, Rewrite, as_texts, holds_files
from labelsieve.io.sizes import check_size
from labelsieve.io.spellings import folded
from labelsieve.limits import Limits
from labelsieve.phrases import listed

_Named = tuple[str, pa.ChunkedArray]


def typed_grid(
    columns: Iterable[_Named],
    lines: Indexes,
    rewrite: Rewrite | None,
    limits: Limits,
    left_out: Iterable[str] = (),
    label: str = "",
) -> Grid:
    """A column of `TEXT` is read as a CSV file's would be. Any other string stays a string."""
    names, originals, left_out = [], [], list(left_out)
    for name, column in _flattened(columns, label):
        if pa.types.is_nested(column.type) and "[ns" in str(column.type):  # only pandas could make text of it
            left_out.append(name)
            continue
        names.append(name)
        originals.append(column)
        check_size(len(column), len(column) * len(names), limits)
    unread = Notice(
        "unread_columns", f"Left out columns that few rows have, or that nest times: {listed(left_out, 4)}."
    )
    return Grid(
        names=names,
        columns=list(map(_in_grid_type, originals)),
        lines=lines,
        rewrite=rewrite,
        is_typed=True,
        reread=lambda chosen: [as_texts(_without_views(originals[at])) for at in chosen],
        left_out=left_out,
        assumed=[unread] if left_out else [],
    )


def _flattened(columns: Iterable[_Named], label: str) -> Iterator[_Named]:
    """A column of equally long lists of numbers, such as embeddings, becomes one column for each position.

    Lists of texts, and those that are the label, are tags.
    """
    for name, column in columns:
        if isinstance(column.type, pa.BaseExtensionType):
            column = column.cast(column.type.storage_type)
        is_list = isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
        is_list = is_list and column.type.value_type not in (pa.string(), TEXT) and folded(name) != folded(label)
        lengths = pc.list_value_length(column).drop_null().unique().to_pylist() if is_list else []
        if len(lengths) == 1 and lengths[0]:
            yield from ((f"{name}[{at}]", pc.list_element(column, at)) for at in range(lengths[0]))
        else:
            yield name, column


def _without_views(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Few of Arrow's functions take them."""
    plain = {pa.string_view(): pa.string(), pa.binary_view(): pa.large_binary()}.get(column.type)
    return column.cast(plain) if plain else column


def _in_grid_type(column: pa.ChunkedArray) -> pa.ChunkedArray:
    column = _without_views(column)
    kind, types = column.type, pa.types
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) or holds_files(column):
        return column
    if types.is_timestamp(kind) or types.is_date(kind):
        return column.cast(TIME_TYPE, safe=False)
    if types.is_duration(kind):
        return column.cast(pa.duration("us"), safe=False)
    if types.is_dictionary(kind):
        return column
    return column.dictionary_encode() if kind == pa.string() else as_texts(column) if kind != TEXT else column
