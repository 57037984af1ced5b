"""A Parquet file again, with some rows dropped or cells changed, and all of its types and metadata."""

import base64
import io
import json
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from labelsieve.arrays import Indexes, Mask
from labelsieve.data.columns import STRING_TYPES
from labelsieve.errors import InputError
from labelsieve.io.grid import Edit, Rewrite
from labelsieve.phrases import quoted

_FEWEST_ROWS_AT_ONCE = 100_000
_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}


class RangeIndex(NamedTuple):
    name: Any
    values: Indexes


def index_of(table: pa.Table) -> RangeIndex | None:
    """pandas stores a range as metadata. Without a name and from 0, it says no more than the rows' order does."""
    match (table.schema.pandas_metadata or {}).get("index_columns"):
        case [{"kind": "range", "name": name, "start": start, "stop": stop, "step": step}] if len(
            range(start, stop, step)
        ) == len(table) and (name, start, step) != (None, 0, 1):
            return RangeIndex(name, np.arange(start, stop, step))
    return None


def rewriter(file: pyarrow.parquet.ParquetFile, table: pa.Table) -> Rewrite:
    """It holds on to the file's bytes only where the `table` may lack something of them."""
    if _int96_columns(file.metadata):
        return lambda keep, edits: _rewritten(
            file.metadata, file.schema_arrow, _with_nanoseconds(file, table), keep, edits
        )
    return partial(_rewritten, file.metadata, file.schema_arrow, table)


def _rewritten(
    described: pyarrow.parquet.FileMetaData, schema: pa.Schema, table: pa.Table, keep: Mask, edits: Sequence[Edit]
) -> bytes:
    """`table` has the file's strings as dictionaries. The schema that is stored beside them gives their types back."""
    metadata = dict(described.metadata or {})
    for name in {edit.column_name for edit in edits}:
        column = _edited(table[name], [edit for edit in edits if edit.column_name == name])
        table = table.set_column(table.column_names.index(name), table.field(name), column)
    if index := index_of(table):
        field = pa.field(_field_name(index, schema), pa.int64())
        table = table.append_column(field, [index.values])
        metadata[b"pandas"] = _naming_the_index(schema.pandas_metadata, index, field.name)
        schema = schema.append(field).with_metadata(schema.metadata | {b"pandas": metadata[b"pandas"]})
        metadata[b"ARROW:schema"] = base64.b64encode(schema.serialize())

    group, written = described.row_group(0), io.BytesIO()
    codec = group.column(0).compression
    with pyarrow.parquet.ParquetWriter(
        written,
        table.schema,
        compression=_CODECS.get(codec, codec),
        use_deprecated_int96_timestamps=bool(_int96_columns(described)),
        store_schema=False,
    ) as writer:
        for start in range(0, len(table), step := max(_FEWEST_ROWS_AT_ONCE, group.num_rows)):
            if (is_kept := keep[start : start + step]).any():
                writer.write_table(_kept(table.slice(start, step), is_kept), max(1, group.num_rows))
        writer.add_key_value_metadata(metadata)
    return written.getvalue()


def _kept(table: pa.Table, keep: Mask) -> pa.Table:
    try:
        return table.filter(keep)
    except pa.ArrowNotImplementedError:  # slices serve every type, but slowly
        edges = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
        slices = [table.slice(0, 0), *(table.slice(start, end - start) for start, end in edges)]
        return pa.concat_tables(slices).combine_chunks()


def _edited(column: pa.ChunkedArray, edits: list[Edit]) -> pa.ChunkedArray:
    is_coded = pa.types.is_dictionary(column.type)
    new = pa.concat_arrays([_cell(edit, column.type.value_type if is_coded else column.type) for edit in edits])
    order = np.arange(len(column))
    order[[edit.line - 1 for edit in edits]] = len(column) + np.arange(len(edits))
    added = new.dictionary_encode().cast(column.type) if is_coded else new
    return pa.chunked_array([*column.chunks, added]).combine_chunks().take(order)


def _cell(edit: Edit, kind: pa.DataType) -> pa.Array:
    if edit.value is None:
        return pa.nulls(1, kind)
    is_text = kind in STRING_TYPES
    try:
        return pa.array([edit.text if is_text or isinstance(edit.value, float) else edit.value]).cast(kind)
    except pa.ArrowException:
        raise InputError(
            f"Column {edit.column_name!r} holds {kind}, so row {edit.line} cannot be {quoted(edit.text)}; "
            "give it a label of that type."
        ) from None


def _int96_columns(described: pyarrow.parquet.FileMetaData) -> list[str]:
    return [column.path for column in described.schema if column.physical_type == "INT96"]


def _with_nanoseconds(file: pyarrow.parquet.ParquetFile, table: pa.Table) -> pa.Table:
    """INT96 holds nanoseconds in any year, and Arrow holds either the one or the other."""
    for path in _int96_columns(file.metadata):
        if path not in table.column_names:
            continue
        coarse, fine = table[path], file.read([path])[0]
        # Both wrap around alike where nanoseconds overflow.
        if pc.all(pc.equal(pc.multiply(coarse.cast(pa.int64()), 1000), fine.cast(pa.int64())), min_count=0).as_py():
            continue
        if pc.max(pc.abs(coarse.cast(pa.int64()))).as_py() >= 2**63 // 1000:
            raise InputError(
                f"Column {path!r} has both nanoseconds and years outside 1677 to 2262, which cannot be written "
                "again; use --report, which marks the rows to drop."
            )
        table = table.set_column(table.column_names.index(path), path, fine)
    return table


def _field_name(index: RangeIndex, schema: pa.Schema) -> str:
    return index.name if isinstance(index.name, str) and index.name not in schema.names else "__index_level_0__"


def _naming_the_index(described: dict[str, Any], index: RangeIndex, field_name: str) -> bytes:
    column = {"name": index.name, "field_name": field_name, "pandas_type": "int64", "numpy_type": "int64"}
    columns = [*described["columns"], column | {"metadata": None}]
    return json.dumps(described | {"index_columns": [field_name], "columns": columns}).encode()
