"""Telling a table's format from its content, since names mislead."""

import gzip
from dataclasses import replace

from labelsieve.errors import InputError
from labelsieve.io import arff, gzipped, json_lines, workbook
from labelsieve.io.delimited import read_delimited
from labelsieve.io.grid import Grid
from labelsieve.io.options import FileOptions
from labelsieve.io.sizes import check_unpacked_size
from labelsieve.io.text import TextFile
from labelsieve.limits import Limits


def read_grid(content: bytes, known_column: str, options: FileOptions, limits: Limits) -> Grid:
    """`known_column` is a name that the header must hold, which tells the header from a title above it."""
    if not content.startswith(gzipped.MAGIC):
        return _read_unpacked(content, known_column, options, limits)
    grid = _read_unpacked(gzipped.gunzipped(content, "The file", limits), known_column, options, limits)
    if (rewrite := grid.rewrite) is None:
        return grid
    return replace(grid, rewrite=lambda keep, edits: gzip.compress(rewrite(keep, edits), mtime=0))


def _read_unpacked(content: bytes, known_column: str, options: FileOptions, limits: Limits) -> Grid:
    check_unpacked_size(len(content), limits)
    if content.startswith((workbook.ZIP_MAGIC, workbook.XLS_MAGIC)):
        return workbook.read_workbook(content, known_column, options, limits)
    if content.startswith(b"PAR1"):
        from labelsieve.io.parquet import read_parquet  # late, because its library takes long to load

        return read_parquet(content, known_column, limits)
    file = TextFile.of(content, options.encoding, limits)
    return _read_text(file, known_column, options, limits).assuming(*file.assumed)


def _read_text(file: TextFile, known_column: str, options: FileOptions, limits: Limits) -> Grid:
    if arff.START.match(file.utf8):
        return arff.read_arff(file, limits)
    if start := json_lines.START.match(file.utf8):
        if start[1]:
            raise InputError("The file is one JSON array; write it as JSON Lines, with one object on each line.")
        return json_lines.read_json_lines(file, known_column, limits)
    return read_delimited(file, known_column, options, limits)
