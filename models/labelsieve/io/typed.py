"""The columns of a format that has types of its own, in the types that a `Grid` holds."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.data.columns import TIME_TYPE
from labelsieve.io.grid import as_texts, trimmed
from labelsieve.io.sizes import check_size
from labelsieve.limits import Limits

_Named = tuple[str, pa.ChunkedArray]


def grid_columns(columns: Iterable[_Named], limits: Limits) -> tuple[list[str], list[pa.ChunkedArray]]:
    names, flat = [], []
    for name, column in _flattened(columns):
        names.append(name)
        flat.append(_in_grid_type(column))
        check_size(len(column), len(column) * len(flat), limits)
    return names, flat


def _flattened(columns: Iterable[_Named]) -> Iterator[_Named]:
    """A column of equally long lists, such as embeddings, becomes one column for each position."""
    for name, column in columns:
        if isinstance(column.type, pa.BaseExtensionType):
            column = column.cast(column.type.storage_type)
        is_list = isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
        lengths = pc.list_value_length(column).drop_null().unique().to_pylist() if is_list else []
        if len(lengths) == 1 and lengths[0]:
            yield from ((f"{name}[{at}]", pc.list_element(column, at)) for at in range(lengths[0]))
        else:
            yield name, column


def _in_grid_type(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind, types = column.type, pa.types
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind):
        return column
    if types.is_timestamp(kind) or types.is_date(kind):
        return column.cast(TIME_TYPE, safe=False)
    if types.is_duration(kind):
        return column.cast(pa.duration("us"), safe=False)
    if types.is_dictionary(kind) and types.is_primitive(kind.value_type):
        return column
    is_text = (kind.value_type if types.is_dictionary(kind) else kind) in (
        pa.string(),
        pa.large_string(),
        pa.string_view(),
    )
    return trimmed(column) if is_text else as_texts(column)
