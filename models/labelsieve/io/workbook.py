"""Excel workbooks."""

import io
import warnings
import zipfile
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from labelsieve.arrays import Mask
from labelsieve.errors import InputError
from labelsieve.io.grid import Grid, as_text
from labelsieve.io.options import FileOptions
from labelsieve.io.records import Layout, Record
from labelsieve.io.sizes import check_size, check_unpacked_size
from labelsieve.limits import Limits


def read_workbook(content: bytes, known_column: str, options: FileOptions, limits: Limits) -> Grid:
    """A formula reads as its saved value. The kept rows are written as values too: its references would shift."""
    try:
        check_unpacked_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()), limits)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that openpyxl does not know
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheet = _chosen_sheet(workbook, options.sheet, known_column)
            rows, cells = [], 0
            for row in sheet.iter_rows():
                rows.append([(cell.value, cell.number_format) for cell in row])
                check_size(len(rows), cells := cells + max(1, len(row)), limits)
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail in the zip, the XML or openpyxl itself
        raise InputError("The file is not a whole Excel workbook; save it again as .xlsx or CSV.") from error

    records = [Record(line, line, [as_text(value) for value, _ in row]) for line, row in enumerate(rows, 1)]
    layout = Layout.of(records, known_column, options.no_header)
    body = layout.body_of(records, limits)

    def only(keep: Mask) -> bytes:
        dropped = set(body.lines[~keep].tolist())
        copy = openpyxl.Workbook(write_only=True)
        page = copy.create_sheet(sheet.title)
        for line, row in enumerate(rows, 1):
            if line not in dropped:
                page.append([_cell(page, *cell) for cell in row])
        written = io.BytesIO()
        copy.save(written)
        return written.getvalue()

    return layout.named(Grid(names=[], columns=body.columns, lines=body.lines, only=only))


def _chosen_sheet(workbook: Any, name: str | None, known_column: str) -> Any:
    def heads(sheet: Any) -> set[str]:
        rows = sheet.iter_rows(max_row=100, values_only=True)
        return {as_text(cell).strip().casefold() for row in rows for cell in row} - {""}

    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    filled = [sheet for sheet in workbook.worksheets if heads(sheet)] or workbook.worksheets[:1]
    if name is None:
        chosen = [sheet for sheet in filled if known_column.casefold() in heads(sheet)] or filled
    else:
        chosen = [sheet for sheet in filled if sheet.title.casefold() == name.casefold()]
    if len(chosen) != 1:
        raise InputError(f"Name the sheet to read (--sheet): {', '.join(sheet.title for sheet in chosen or filled)}.")
    return chosen[0]


def _cell(page: Any, value: Any, number_format: str | None) -> Any:
    cell = WriteOnlyCell(page, value)
    if isinstance(value, str) and value.startswith("="):
        cell.data_type = "s"  # it was text, and must not become a formula
    cell.number_format = number_format or "General"
    return cell
