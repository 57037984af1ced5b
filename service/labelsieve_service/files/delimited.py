"""CSV, TSV and their kin."""

import csv
from collections.abc import Set
from typing import Any

import clevercsv

from labelsieve.errors import InputError
from labelsieve_service.files.grid import Grid
from labelsieve_service.files.limits import check_cells
from labelsieve_service.files.text import TextFile

_SEPARATORS = ",;\t|"
_LINES_TO_SNIFF = 200
_LONGEST_CELL = 2**24

csv.field_size_limit(_LONGEST_CELL)


def read_delimited(file: TextFile) -> Grid:
    lines, separator = file.lines, _separator_of(file.lines)
    check_cells(sum(line.count(separator) + 1 for line in lines))
    try:
        records, ends = _records(lines, separator, csv.QUOTE_MINIMAL)
    except InputError:
        if separator != "\t":
            raise
        records, ends = _records(lines, separator, csv.QUOTE_NONE)  # in TSV a quote is often just a character

    def without(dropped: Set[int]) -> bytes:
        kept = (lines[ends[at] : ends[at + 1]] for at in range(len(records)) if at not in dropped)
        return file.encoded(line for record in kept for line in record)

    return Grid(records, [end + 1 for end in ends[:-1]], without, {";": True, ",": False}.get(separator))


def _records(lines: list[str], separator: str, quoting: Any) -> tuple[list[list[str]], list[int]]:
    """The records, and the number of lines before each and after the last."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting, strict=True)
    records, ends = [], [0]
    try:
        for record in reader:
            records.append(record)
            ends.append(reader.line_num)
    except csv.Error as error:
        raise InputError(
            f"Line {ends[-1] + 1} opens a quote that does not end with its cell; close or remove it."
        ) from error
    return records, ends


def _separator_of(lines: list[str]) -> str:
    """Spaces separate the cells only where nothing else does."""
    sample = "".join(line for line in lines[:_LINES_TO_SNIFF] if line.strip())[:100_000].replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_SEPARATORS) if sample else None
    return (dialect and dialect.delimiter) or max(
        " " + _SEPARATORS, key=lambda mark: sample.count(mark) * (mark != " ")
    )
