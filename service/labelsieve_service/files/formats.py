"""Telling a table's format from its content, since names mislead."""

import gzip
from dataclasses import replace

from labelsieve.errors import InputError
from labelsieve_service.files import gzipped, limits
from labelsieve_service.files.delimited import read_delimited
from labelsieve_service.files.grid import Grid
from labelsieve_service.files.json_lines import read_json_lines
from labelsieve_service.files.text import TextFile


def read_grid(content: bytes, sheet: str | None, known_column: str) -> Grid:
    if not content.startswith(gzipped.MAGIC):
        return _read_unpacked(content, sheet, known_column)
    grid = _read_unpacked(gzipped.gunzipped(content, "The file"), sheet, known_column)
    return replace(grid, without=lambda dropped: gzip.compress(grid.without(dropped), mtime=0))


def _read_unpacked(content: bytes, sheet: str | None, known_column: str) -> Grid:
    limits.check_unpacked_size(len(content))
    # These two are imported late, because their libraries take long to load.
    if content.startswith(b"PK\x03\x04"):
        from labelsieve_service.files.workbook import read_workbook

        return read_workbook(content, sheet, known_column)
    if content.startswith(b"PAR1"):
        from labelsieve_service.files.parquet import read_parquet

        return read_parquet(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("The file is an old or encrypted Excel workbook; save it as .xlsx, without a password.")
    limits.check_lines(max(content.count(b"\n"), content.count(b"\r")))
    file = TextFile.of(content)
    start = "".join("".join(file.lines[:20])[:1000].split())
    if start.startswith("[{"):
        raise InputError("The file is one JSON array; write it as JSON Lines, with one object on each line.")
    return read_json_lines(file) if start.startswith('{"') else read_delimited(file)
