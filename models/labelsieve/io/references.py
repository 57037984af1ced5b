"""A table and its reference as one, with the table's rows first."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.data.columns import arrow_of
from labelsieve.data.times import as_times
from labelsieve.io.grid import TEXT, Grid, holds_files
from labelsieve.io.table_file import TableFile
from labelsieve.io.votes import ROW_AS_ITEM


def joined_tables(new: TableFile, reference: TableFile) -> TableFile:
    """It has the columns of `new`, empty where the reference lacks them. Each file keeps its own decimal marks."""
    pairs = [reference.find(name) if reference.has(name) else None for name in new.names]
    rows = new.rows + reference.rows

    def texts(at: int) -> pa.ChunkedArray:
        if (other := pairs[at]) is None:
            return pa.chunked_array([[""] * rows], TEXT)
        theirs = reference.texts(other)
        if new.names[at] == ROW_AS_ITEM:  # each file numbers its own rows
            theirs = pc.utf8_replace_slice(theirs, 0, 0, "reference ")
        return pa.chunked_array([*new.texts(at).chunks, *theirs.chunks], TEXT)

    def column(at: int) -> pa.ChunkedArray:
        other = pairs[at]
        if other is None or holds_files(new.grid.columns[at]) or holds_files(reference.grid.columns[other]):
            return pa.chunked_array([[""] * rows], TEXT)
        if reference.is_codes(other):
            return texts(at).dictionary_encode()
        own, theirs = new.values(at), reference.values(other)
        is_alike = own.time_kind == theirs.time_kind or np.isnan(own.numbers).all()
        if is_alike and theirs.words is None and (own.words is None or not len(own.words.dictionary)):
            numbers = np.r_[own.numbers, theirs.numbers]
            return arrow_of(as_times(numbers, theirs.time_kind) if theirs.time_kind else numbers)
        is_typed = pa.types.is_dictionary(reference.grid.columns[other].type)
        return texts(at).dictionary_encode() if is_typed else texts(at)

    grid = Grid(
        names=new.names,
        columns=list(map(column, range(len(pairs)))),
        lines=np.r_[new.grid.lines, reference.grid.lines],
        rewrite=None,
        has_header=new.grid.has_header,
        style=reference.grid.style,
        reread=lambda chosen: list(map(texts, chosen)),
    )
    return TableFile(grid, grid, np.ones(rows, dtype=bool))
