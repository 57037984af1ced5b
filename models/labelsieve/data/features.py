"""Features as an Arrow table whose columns each have one kind.

A typed column keeps its kind. Untyped cells, as JSON has them, get theirs here, and nothing later looks at them again.
"""

import re
from itertools import groupby, repeat
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.arrays import Array, spread
from labelsieve.data.cells import as_array, as_numbers, check_length, is_numeric, number_in
from labelsieve.data.columns import STRING_TYPES, TIME_TYPE, Kind, arrow_of, embedding_column, kind_of, numbers_of
from labelsieve.data.frames import Frame, frame_of
from labelsieve.data.texts import is_free_text
from labelsieve.data.times import as_times, dates_in
from labelsieve.errors import InputError
from labelsieve.limits import Limits

# This many numbers that only their position tells apart are one embedding: a matrix, a list cell, or e0, e1, e2...
FEWEST_IN_AN_EMBEDDING = 128

_Named = tuple[str, pa.ChunkedArray]


def read_features(features: Any, rows: int, limits: Limits) -> pa.Table:
    frame = frame_of(features) or Frame([""], [features])
    limits.check_shape("features", rows, len(frame.columns))
    named: list[_Named] = []
    position = 0
    for name, values in zip(frame.names, frame.columns, strict=True):
        block = _by_its_type(values) if isinstance(values, pa.ChunkedArray) else values
        if not isinstance(block, pa.ChunkedArray):
            block = as_array(block, "features", limits)
        check_length("features", len(block), rows)
        width = block.shape[1] if isinstance(block, np.ndarray) and block.ndim == 2 else 1
        limits.check_shape("features", rows, position + width)
        if isinstance(block, pa.ChunkedArray):
            named.append((name, _from_text(block, position, limits)))
        else:
            named += zip(repeat(name), _from_block(block.reshape(rows, width), position, limits))
        position += width
    if not named:
        raise InputError("features has no columns; send at least one value for each row.")
    names, columns = zip(*_with_embeddings_joined(named), strict=True)
    return pa.table(list(columns), names=list(names))


def _by_its_type(column: pa.ChunkedArray) -> Any:
    """Text stays in Arrow. Numbers and times are numpy's without a copy, and any other type is taken cell by cell."""
    kind = column.type
    if isinstance(kind, pa.BaseExtensionType):
        return _by_its_type(column.cast(kind.storage_type))
    if pa.types.is_dictionary(kind):  # declared a category, even where its values are numbers
        whole = column.combine_chunks()
        names = [None if value is None else str(value) for value in whole.dictionary.to_pylist()]
        return pa.chunked_array([pa.DictionaryArray.from_arrays(whole.indices, pa.array(names, pa.large_string()))])
    if kind in STRING_TYPES:
        return column.cast(pa.large_string())
    if pa.types.is_timestamp(kind):
        return column.cast(TIME_TYPE, safe=False).to_numpy()
    if pa.types.is_boolean(kind) or pa.types.is_null(kind):
        return column.cast(pa.float64()).to_numpy()
    return column.to_numpy()


def _from_block(block: Array, position: int, limits: Limits) -> list[pa.ChunkedArray]:
    if block.dtype.kind == "M":
        return list(map(arrow_of, block.T))
    if not is_numeric(block):
        return [part for at, cells in enumerate(block.T, position) for part in _from_cells(cells, at, limits)]
    numbers = as_numbers(block, "features", position)
    is_embedding = numbers.shape[1] >= FEWEST_IN_AN_EMBEDDING
    return [embedding_column(numbers)] if is_embedding else list(map(arrow_of, numbers.T))


def _from_cells(cells: Array, position: int, limits: Limits) -> list[pa.ChunkedArray]:
    """A column that mixes numbers and text becomes two."""
    if is_numeric(cells):
        return _from_block(cells[:, None], position, limits)
    if (seconds := dates_in(cells)) is not None:
        return [arrow_of(as_times(seconds, "date"))]
    is_text = np.fromiter(map(isinstance, cells, repeat(str)), bool, len(cells))
    others = list(map(number_in, cells[~is_text]))
    if None in others:
        row = np.flatnonzero(~is_text)[others.index(None)]
        raise InputError(f"features[{row}][{position}] is neither a number nor text; send one of them, or null.")
    numbers = spread(np.array(others, dtype=np.float64), ~is_text, np.nan)
    try:
        texts = pa.chunked_array([pa.array(cells, pa.large_string(), mask=~is_text)])
    except UnicodeError:
        raise InputError(f"Column {position} of features has text that is not valid Unicode; mend it.") from None
    categories = _from_text(texts, position, limits)
    if np.isnan(numbers).all():
        return [categories]
    return _from_block(numbers[:, None], position, limits) + [categories] * (categories.null_count < len(cells))


def _from_text(texts: pa.ChunkedArray, position: int, limits: Limits) -> pa.ChunkedArray:
    """Categories, free text or, where all of it is ISO 8601, times. Empty text is a gap."""
    coded = texts.dictionary_encode().combine_chunks()
    if texts.type != pa.large_string() or pc.any(pc.equal(coded.dictionary, "")).as_py():
        coded = _numbered_as_they_appear(coded)
    if not len(coded.dictionary):
        return arrow_of(np.full(len(texts), np.nan))
    if (seconds := dates_in(text.as_py() for text in coded.dictionary)) is not None:
        return arrow_of(as_times(seconds, "date")).take(coded.indices)
    if is_free_text(coded.dictionary, len(coded) - coded.null_count):
        return pa.chunked_array([coded.dictionary_decode()])
    limits.check(f"Column {position} of features", categories=len(coded.dictionary))
    return pa.chunked_array([coded])


def _numbered_as_they_appear(coded: pa.DictionaryArray) -> pa.DictionaryArray:
    """Only the codes are rewritten, so a long text takes its memory once."""
    names = coded.dictionary.cast(pa.large_string())
    distinct = pc.if_else(pc.equal(names, ""), None, names).dictionary_encode()
    used = distinct.indices.take(coded.indices).dictionary_encode()
    return pa.DictionaryArray.from_arrays(used.indices, distinct.dictionary.take(used.dictionary))


def _with_embeddings_joined(named: list[_Named]) -> list[_Named]:
    joined: list[_Named] = []
    for (stem, kind), members in groupby(named, lambda one: (re.sub(r"\d+", "", one[0]), kind_of(one[1]))):
        run = list(members)
        if kind is Kind.NUMBER and len(run) >= FEWEST_IN_AN_EMBEDDING:
            run = [(stem, embedding_column(np.hstack([numbers_of(column) for _, column in run])))]
        joined += run
    return joined
