"""The kinds of column. Each has one Arrow type, so a table of them carries its kinds wherever it goes."""

from enum import Enum

import numpy as np
import pyarrow as pa

from labelsieve.arrays import Array, Floats

TIME_TYPE = pa.timestamp("us")
STRING_TYPES = (pa.string(), pa.large_string(), pa.string_view())


class Kind(Enum):
    NUMBER = "number"  # float64
    CATEGORY = "category"  # a dictionary of text, numbered as it first appears
    TIME = "time"  # TIME_TYPE, in UTC
    TEXT = "text"  # large_string
    EMBEDDING = "embedding"  # a fixed-size list of float64


def kind_of(column: pa.ChunkedArray) -> Kind:
    if pa.types.is_dictionary(column.type):
        return Kind.CATEGORY
    if pa.types.is_timestamp(column.type):
        return Kind.TIME
    if pa.types.is_large_string(column.type):
        return Kind.TEXT
    return Kind.EMBEDDING if pa.types.is_fixed_size_list(column.type) else Kind.NUMBER


def arrow_of(values: Array) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(values)])


def embedding_column(vectors: Floats) -> pa.ChunkedArray:
    return pa.chunked_array([pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])])


def numbers_of(column: pa.ChunkedArray) -> Floats:
    """Rows by one or more numbers, with NaN for a gap: a category's position, or a time's seconds since 1970."""
    kind, whole = kind_of(column), column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if kind is Kind.EMBEDDING:
        return np.asarray(whole.flatten()).reshape(len(whole), -1)
    if kind is Kind.TIME:
        return np.asarray(whole.cast(pa.int64()), dtype=np.float64)[:, None] / 1e6
    return np.asarray(whole.indices if kind is Kind.CATEGORY else whole, dtype=np.float64)[:, None]


def is_gap(column: pa.ChunkedArray) -> Array:
    if kind_of(column) is Kind.TEXT:
        return np.asarray(column.is_null())
    return np.asarray(np.isnan(numbers_of(column)).all(axis=1))


def column_name(table: pa.Table, at: int) -> str:
    """One with no name goes by its position, counted from 0."""
    return str(table.field(at).name or f"column {at}")
