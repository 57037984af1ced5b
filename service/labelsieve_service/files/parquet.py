"""Parquet files."""

import io
from collections.abc import Set

import pyarrow
import pyarrow.parquet

from labelsieve.errors import InputError
from labelsieve_service.files.grid import Grid, records_of
from labelsieve_service.files.limits import check_cells, check_lines, check_unpacked_size


def read_parquet(content: bytes) -> Grid:
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
        check_lines(file.metadata.num_rows)
        check_cells(file.metadata.num_rows * file.metadata.num_columns)
        check_unpacked_size(sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)))
        table = file.read()
        records = records_of(zip(table.column_names, (column.to_pylist() for column in table.columns), strict=True))
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError("The file is not a whole Parquet file; write it again.") from error

    def without(dropped: Set[int]) -> bytes:
        written = io.BytesIO()
        pyarrow.parquet.write_table(table.filter([row + 1 not in dropped for row in range(len(table))]), written)
        return written.getvalue()

    return Grid(records, list(range(len(records))), without, has_names=True)
