"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Set
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from labelsieve.errors import InputError
from labelsieve_service.files.grid import Grid, as_text
from labelsieve_service.files.limits import check_cells, check_unpacked_size


def read_workbook(content: bytes, sheet_name: str | None, known_column: str) -> Grid:
    """A formula reads as its saved value. The kept rows are written as values too: its references would shift."""
    try:
        check_unpacked_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that openpyxl does not know
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheet = _chosen_sheet(workbook, sheet_name, known_column)
            rows, cells = [], 0
            for row in sheet.iter_rows():
                rows.append([(cell.value, cell.number_format) for cell in row])
                check_cells(cells := cells + max(1, len(row)))
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail in the zip, the XML or openpyxl itself
        raise InputError("The file is not a whole Excel workbook; save it again as .xlsx or CSV.") from error

    def without(dropped: Set[int]) -> bytes:
        copy = openpyxl.Workbook(write_only=True)
        page = copy.create_sheet(sheet.title)
        for position, row in enumerate(rows):
            if position not in dropped:
                page.append([_cell(page, *cell) for cell in row])
        written = io.BytesIO()
        copy.save(written)
        return written.getvalue()

    return Grid([[as_text(value) for value, _ in row] for row in rows], list(range(1, len(rows) + 1)), without)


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
