"""Parquet files."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from labelsieve.arrays import Mask
from labelsieve.errors import InputError
from labelsieve.io.grid import Grid
from labelsieve.io.sizes import check_size, check_unpacked_size
from labelsieve.io.typed import grid_columns
from labelsieve.limits import Limits
from labelsieve.threads import thread_count


def read_parquet(content: bytes, limits: Limits) -> Grid:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        sizes = file.metadata
        check_size(sizes.num_rows, sizes.num_rows * sizes.num_columns, limits)
        check_unpacked_size(sum(sizes.row_group(at).total_byte_size for at in range(file.num_row_groups)), limits)
        table = file.read(use_threads=thread_count() > 1)
        names, columns = grid_columns(zip(table.column_names, table.columns, strict=True), limits)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError("The file is not a whole Parquet file; write it again.") from error

    def only(keep: Mask) -> bytes:
        written = io.BytesIO()
        pyarrow.parquet.write_table(table.filter(keep), written)
        return written.getvalue()

    return Grid(names=names, columns=columns, lines=np.arange(1, len(table) + 1), only=only)
