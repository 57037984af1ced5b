"""Changing cells in a sheet's XML. Each keeps its style, and a formula gives way to the value."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from labelsieve.io.grid import Edit
from labelsieve.io.numbers import is_plain

_TRUTHS = {"true": 1, "false": 0}


def set_cells(sheet: Any, edits: Sequence[Edit], workbook: Any) -> None:
    epoch = MAC_EPOCH if workbook.xpath("//*[@date1904='1' or @date1904='true']") else WINDOWS_EPOCH
    rows, number = {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        rows[number := int(row.get("r", number + 1))] = row
    for edit in edits:
        cell = _cell_at(rows[edit.line], edit.line, edit.column + 1)
        kind, prefix = cell.attrib.pop("t", "n"), cell.tag.removesuffix("c")
        # A stray word among numbers becomes a number, but a class 007 stays text.
        is_number = is_plain(edit.text) and (kind == "n" or isinstance(edit.value, float))
        del cell[:]
        if isinstance(edit.value, datetime | timedelta) and kind == "n":
            etree.SubElement(cell, f"{prefix}v").text = repr(to_excel(edit.value, epoch))  # type: ignore[no-untyped-call]
        elif is_number or (isinstance(edit.value, float) and kind == "n"):
            etree.SubElement(cell, f"{prefix}v").text = edit.text if is_number else repr(edit.value)
        elif kind == "b" and edit.text.lower() in _TRUTHS:
            cell.set("t", "b")
            etree.SubElement(cell, f"{prefix}v").text = str(_TRUTHS[edit.text.lower()])
        elif edit.text:
            cell.set("t", "inlineStr")
            etree.SubElement(etree.SubElement(cell, f"{prefix}is"), f"{prefix}t").text = edit.text


def _cell_at(row: Any, line: int, column: int) -> Any:
    """A cell need not state its place, and an empty one need not be there."""
    at, before = 0, 0
    for cell in row.findall("{*}c"):
        at = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else at + 1
        if at == column:
            return cell
        before += at < column
    row.insert(before, cell := etree.Element(f"{row.tag.removesuffix('row')}c", r=f"{get_column_letter(column)}{line}"))
    return cell
