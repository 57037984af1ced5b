"""A table with a column for each annotator, as one with a row for each vote."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.errors import InputError
from labelsieve.io.grid import TEXT
from labelsieve.io.options import TableOptions
from labelsieve.io.table_file import TableFile

_LABEL, _SOURCE, ROW_AS_ITEM = "the labels", "their columns", "their rows"


def with_a_row_for_each_vote(
    file: TableFile, labels: Sequence[str], options: TableOptions
) -> tuple[TableFile, str, TableOptions]:
    """Also the name of its label column, and the options that name its items and sources. An empty cell is no vote."""
    columns = list(map(file.find, labels))
    if len(set(columns)) < len(columns):
        raise InputError("--label names one column twice; name each annotator's once.")
    if options.source:
        raise InputError("--source is set beside several --label, whose columns are the sources; leave it out.")
    texts = file.grid.texts(columns)
    rows, annotators = np.nonzero(np.column_stack([pc.not_equal(one, "").to_numpy() for one in texts]))
    if not len(rows):
        raise InputError("The columns of labels are empty; name those that hold the annotators' labels.")
    cells = pa.chunked_array([chunk for one in texts for chunk in one.chunks], TEXT).take(annotators * file.rows + rows)
    added = {_LABEL: cells, _SOURCE: pa.chunked_array([[file.names[at] for at in columns]], TEXT).take(annotators)}
    if options.item is None:
        added[ROW_AS_ITEM] = pa.chunked_array([rows + 1])

    others = [at for at in range(len(file.names)) if at not in columns]

    def reread(chosen: Sequence[int]) -> list[pa.ChunkedArray]:
        extra = [one.cast(TEXT) for one in added.values()]
        return [file.texts(others[at]).take(rows) if at < len(others) else extra[at - len(others)] for at in chosen]

    grid = replace(
        file.grid,
        names=[*(file.names[at] for at in others), *added],
        columns=[*(file.grid.columns[at].take(rows) for at in others), *added.values()],
        lines=file.grid.lines[rows],
        reread=reread,
    )
    options = replace(options, item=options.item or ROW_AS_ITEM, source=_SOURCE)
    return TableFile(grid, file.whole, file.is_data, rows + 1, np.array(columns)[annotators]), _LABEL, options
