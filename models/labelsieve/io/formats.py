"""Telling a table's format from its content, since names mislead."""

import gzip
from dataclasses import replace

from labelsieve.errors import InputError
from labelsieve.io import gzipped
from labelsieve.io.delimited import read_delimited
from labelsieve.io.grid import Grid
from labelsieve.io.json_lines import read_json_lines
from labelsieve.io.options import FileOptions
from labelsieve.io.sizes import check_unpacked_size
from labelsieve.io.text import TextFile
from labelsieve.limits import Limits


def read_grid(content: bytes, known_column: str, options: FileOptions, limits: Limits) -> Grid:
    """`known_column` is a name that the header must hold, which tells the header from a title above it."""
    if not content.startswith(gzipped.MAGIC):
        return _read_unpacked(content, known_column, options, limits)
    grid = _read_unpacked(gzipped.gunzipped(content, "The file", limits), known_column, options, limits)
    return replace(grid, only=lambda keep: gzip.compress(grid.only(keep), mtime=0))


def _read_unpacked(content: bytes, known_column: str, options: FileOptions, limits: Limits) -> Grid:
    check_unpacked_size(len(content), limits)
    # These two are imported late, because their libraries take long to load.
    if content.startswith(b"PK\x03\x04"):
        from labelsieve.io.workbook import read_workbook

        return read_workbook(content, known_column, options, limits)
    if content.startswith(b"PAR1"):
        from labelsieve.io.parquet import read_parquet

        return read_parquet(content, limits)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("The file is an old or encrypted Excel workbook; save it as .xlsx, without a password.")
    file = TextFile.of(content, limits)
    start = b"".join(file.utf8[:1000].split())
    if start.startswith(b"[{"):
        raise InputError("The file is one JSON array; write it as JSON Lines, with one object on each line.")
    if start.startswith(b'{"'):
        return read_json_lines(file, limits)
    return read_delimited(file, known_column, options.no_header, limits)
