"""Reading workbooks. A formula reads as its saved value."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from labelsieve.api.results import Notice
from labelsieve.arrays import Mask
from labelsieve.errors import InputError
from labelsieve.io.grid import Edit, Grid, as_text
from labelsieve.io.options import FileOptions
from labelsieve.io.records import Layout, Record
from labelsieve.io.sizes import check_size, check_unpacked_size
from labelsieve.io.spellings import folded
from labelsieve.limits import Limits

ZIP_MAGIC, XLS_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ROWS_TO_SEARCH = 100
# Further to the right than this, an empty column is not counted.
_NEAR_COLUMNS = 100

# By each sheet's name, a function that gives its rows from the first, with None for an empty cell.
_Sheets = Mapping[str, Callable[[], Iterable[Sequence[Any]]]]


def read_workbook(content: bytes, known_column: str, options: FileOptions, limits: Limits) -> Grid:
    with _opened(content, limits) as (sheets, is_xlsx):
        name, has_rivals = _chosen_sheet(sheets, options.sheet, known_column)
        records, columns = _records_of(sheets[name](), limits)
    layout = Layout.of(records, known_column, options)
    body = layout.body_of(records, limits)

    def rewrite(keep: Mask, edits: Sequence[Edit]) -> bytes:
        from labelsieve.io.xlsx_rows import rewritten

        in_sheet = [replace(edit, column=columns[edit.column]) for edit in edits]
        return rewritten(content, name, body.lines[~keep].tolist(), in_sheet)

    grid = layout.named(Grid(names=[], columns=body.columns, lines=body.lines, rewrite=rewrite if is_xlsx else None))
    return grid.assuming(Notice("sheet", f"Read the sheet {name!r}; --sheet names another.")) if has_rivals else grid


def sheets_in(content: bytes, limits: Limits) -> list[str]:
    """Those that are not empty. Any other format has none."""
    if not content.startswith((ZIP_MAGIC, XLS_MAGIC)):
        return []
    with _opened(content, limits) as (sheets, _):
        return [title for title, rows in sheets.items() if any(map(_filled, islice(rows(), _ROWS_TO_SEARCH)))]


@contextmanager
def _opened(content: bytes, limits: Limits) -> Iterator[tuple[_Sheets, bool]]:
    """Also whether it is an .xlsx workbook."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist() if content.startswith(ZIP_MAGIC) else []
        check_unpacked_size(sum(part.file_size for part in parts), limits)
        is_xlsx = any(part.filename == "xl/workbook.xml" for part in parts)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that openpyxl does not know
            yield _xlsx_sheets(content) if is_xlsx else _other_sheets(content), is_xlsx
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail in the zip, the XML or the library itself
        raise InputError(
            "The file is not a whole Excel or OpenDocument workbook, or has a password; save it again as .xlsx or CSV."
        ) from error


def _xlsx_sheets(content: bytes) -> _Sheets:
    """openpyxl keeps every digit of a long number, and takes no memory for the empty cells before a far one."""
    import openpyxl

    sheets: list[Any] = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    return {sheet.title: partial(sheet.iter_rows, values_only=True) for sheet in sheets}


def _other_sheets(content: bytes) -> _Sheets:
    import python_calamine

    workbook = python_calamine.load_workbook(io.BytesIO(content))

    def rows(name: str) -> Iterator[list[Any]]:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        for row in sheet.to_python(skip_empty_area=False, empty_as_none=True):
            yield [
                int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell
                for cell in row
            ]

    return {name: partial(rows, name) for name in workbook.sheet_names}


def _chosen_sheet(sheets: _Sheets, name: str | None, known_column: str) -> tuple[str, bool]:
    """Also whether it was picked from several."""
    heads = {
        title: {folded(cell) for row in islice(rows(), _ROWS_TO_SEARCH) for cell in _filled(row).values()} - {""}
        for title, rows in sheets.items()
    }
    filled = [title for title in sheets if heads[title]] or list(sheets)[:1]
    if name is None:
        chosen = [title for title in filled if folded(known_column) in heads[title]] or filled
    else:
        chosen = [title for title in filled if folded(title) == folded(name)]
    if len(chosen) != 1:
        raise InputError(f"Name the sheet to read (--sheet): {', '.join(chosen or filled)}.")
    return chosen[0], name is None and len(filled) > 1


def _records_of(rows: Iterable[Sequence[Any]], limits: Limits) -> tuple[list[Record], list[int]]:
    """Also the sheet's columns that they hold, counted from 0."""
    filled, count = {}, 0
    for line, row in enumerate(rows, 1):
        if cells := _filled(row):
            filled[line] = cells
            check_size(len(filled), count := count + len(cells), limits)
    used = {at for cells in filled.values() for at in cells}
    columns = sorted(used.union(range(max((at for at in used if at < _NEAR_COLUMNS), default=0))))
    check_size(len(filled), len(filled) * len(columns), limits)
    return [Record(line, line, [cells.get(at, "") for at in columns]) for line, cells in filled.items()], columns


def _filled(row: Sequence[Any]) -> dict[int, str]:
    """It stops at the last one, since a styled cell can make a row thousands of empty ones long."""
    present = ((at, as_text(cell)) for at, cell in enumerate(row) if cell is not None)
    return dict(islice(present, len(row) - row.count(None)))
