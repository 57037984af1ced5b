"""CSV, TSV and their kin."""

import csv
import io
from collections.abc import Set

import charset_normalizer
import clevercsv

from labelsieve.errors import InputError
from labelsieve_service.files.grid import Grid

_SEPARATORS = ",;\t|"
_LINES_TO_SNIFF = 200
_LONGEST_CELL = 2**24

csv.field_size_limit(_LONGEST_CELL)


def read_delimited(content: bytes) -> Grid:
    decoded = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise InputError("The file is not text in UTF-8; save it as CSV in UTF-8.")
    lines = io.StringIO(str(decoded), newline="").readlines()
    sample = "".join([line for line in lines[:_LINES_TO_SNIFF] if line.strip()])[:100_000].replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_SEPARATORS) if sample else None
    separator = (dialect and dialect.delimiter) or ","

    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    records, ends = [], [0]
    try:
        for record in reader:
            records.append(record)
            ends.append(reader.line_num)
    except csv.Error as error:
        raise InputError(f"Line {ends[-1] + 1} cannot be read ({error}); look for an unclosed quote.") from error
    if records and ends[-1] - ends[-2] > 1 and "".join(lines[ends[-2] :]).count('"') % 2:
        raise InputError(f"Line {ends[-2] + 1} opens a quote that is never closed; close or remove it.")

    def without(dropped: Set[int]) -> bytes:
        kept = (lines[ends[at] : ends[at + 1]] for at in range(len(records)) if at not in dropped)
        text = "".join(line for record in kept for line in record)
        return text.encode("utf_8_sig" if decoded.bom and decoded.encoding == "utf_8" else decoded.encoding)

    return Grid(records, [end + 1 for end in ends[:-1]], without, True if separator == ";" else None)
