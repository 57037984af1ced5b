"""Reading Parquet files."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from labelsieve.errors import InputError
from labelsieve.io.grid import TEXT, Grid
from labelsieve.io.parquet_rows import index_of, rewriter
from labelsieve.io.sizes import check_size, check_unpacked_size
from labelsieve.io.typed import typed_grid
from labelsieve.limits import Limits
from labelsieve.threads import thread_count

_STRINGS = (pa.string(), TEXT, pa.string_view())


def read_parquet(content: bytes, known_column: str, limits: Limits) -> Grid:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        sizes = file.metadata
        check_size(sizes.num_rows, sizes.num_rows * sizes.num_columns, limits)
        check_unpacked_size(sum(sizes.row_group(at).total_byte_size for at in range(file.num_row_groups)), limits)
        # As dictionaries, strings take the memory that they do in the file. Nanoseconds would end in the year 2262.
        strings = [field.name for field in file.schema_arrow if field.type in _STRINGS]
        table = pyarrow.parquet.ParquetFile(
            pa.BufferReader(content), metadata=sizes, read_dictionary=strings, coerce_int96_timestamp_unit="us"
        ).read(use_threads=thread_count() > 1)
        lines = np.arange(1, len(table) + 1)
        grid = typed_grid(_columns_of(table), lines, rewriter(file, table), limits, label=known_column)
        return replace(grid, has_fixed_types=True)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError("The file is not a whole Parquet file; write it again.") from error


def _columns_of(table: pa.Table) -> Iterator[tuple[str, pa.ChunkedArray]]:
    described = orjson.loads((table.schema.metadata or {}).get(b"huggingface", b"{}")).get("info", {})
    for name, column in zip(table.column_names, table.columns, strict=True):
        feature = described.get("features", {}).get(name)
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":  # there, -1 is no label
            column = pc.if_else(pc.less(column, 0), None, column)
        yield name, column
    # Under pandas's own name for an index it is an id, whatever it is called.
    if index := index_of(table):
        yield "__index_level_0__", pa.chunked_array([index.values])
