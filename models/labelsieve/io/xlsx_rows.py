"""Deleting rows from an .xlsx workbook as a spreadsheet would. The XML is edited, so all else stays as it was."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import range_boundaries

from labelsieve.errors import InputError
from labelsieve.io.grid import Edit
from labelsieve.io.xlsx_cells import set_cells
from labelsieve.io.xlsx_references import BrokenReference, RowDeletion

_WORKBOOK, _CONTENT_TYPES, _CALCULATION_ORDER = "xl/workbook.xml", "[Content_Types].xml", "xl/calcChain.xml"
_FORMULAS = [f"{{*}}{tag}" for tag in ("f", "formula", "formula1", "formula2", "definedName")]
_NOTE_SHAPE = re.compile(rb"<(\w+):shape\s.*?</\1:shape>", re.DOTALL)
_NOTE_ROW = re.compile(rb"(?<=:Row>)\s*\d+")


def rewritten(content: bytes, sheet: str, rows: list[int], edits: Sequence[Edit]) -> bytes:
    """With some cells changed, and then `rows` deleted."""
    if not (rows or edits):
        return content
    source, written = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    deletion = RowDeletion(sheet, rows)
    workbook = _parsed(source.read(_WORKBOOK))  # now, because writing a part changes where it is looked for
    sheets = workbook.iter("{*}sheet")
    [identity] = (one.xpath("@*[local-name()='id']")[0] for one in sheets if one.get("name") == sheet)
    home = dict(_related(source, _WORKBOOK))[identity]
    attached = {path for _, path in _related(source, home)}
    try:
        with zipfile.ZipFile(written, "w") as target:
            for part in source.infolist():
                if part.filename != _CALCULATION_ORDER:  # a spreadsheet builds it again
                    name, text = part.filename, source.read(part.filename)
                    if name == home and edits:
                        _unshare_formulas(root := _parsed(text))
                        set_cells(root, edits, workbook)
                        text = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
                    target.writestr(part, _edited(name, text, deletion, name == home, name in attached))
    except BrokenReference as error:
        raise InputError(
            f"The workbook cannot lose those rows and nothing else: {error}; write a file with the ending .csv "
            "for the values alone."
        ) from None
    return written.getvalue()


def _edited(name: str, content: bytes, deletion: RowDeletion, is_home: bool, is_attached: bool) -> bytes:
    if is_attached and name.endswith(".vml"):  # often not well-formed
        return _NOTE_SHAPE.sub(lambda shape: _moved_note(shape[0], deletion), content)
    if name in (_CONTENT_TYPES, "xl/_rels/workbook.xml.rels"):
        return re.sub(rb"<[^<>]*calcChain\.xml[^<>]*/>", b"", content)
    may_refer = name.startswith(("xl/worksheets/", "xl/charts/", "xl/pivotCache/pivotCacheDefinition"))
    if not name.endswith(".xml") or not (is_home or is_attached or may_refer or name == _WORKBOOK):
        return content

    root = _parsed(content)
    before = etree.tostring(root)
    if is_home or b"!" in content:
        _unshare_formulas(root)
    if is_home:
        _delete_rows(root, deletion)
    if is_home or is_attached:
        _move_areas(root, deletion)
    _move_references(root, deletion, is_home)
    for settings in root.iter("{*}calcPr"):  # saved sums still include the deleted rows
        settings.set("fullCalcOnLoad", "1")
    is_same = etree.tostring(root) == before
    return content if is_same else etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def _unshare_formulas(root: Any) -> None:
    """A shared formula is stored in its first cell alone, and the others derive theirs by their distance from it."""
    firsts: dict[str, Translator] = {}
    for formula in root.iterfind(".//{*}f[@t='shared']"):
        cell = formula.getparent().get("r")
        if formula.text:
            firsts[formula.get("si")] = Translator(f"={formula.text}", cell)
        formula.text = firsts[formula.get("si")].translate_formula(cell)[1:]
        etree.strip_attributes(formula, "t", "si", "ref")


def _delete_rows(root: Any, deletion: RowDeletion) -> None:
    for block in root.iter("{*}mergeCell", "{*}f"):
        if area := block.get("ref"):
            _, first, _, last = (bound or 0 for bound in range_boundaries(area))
            needed = first if block.tag.endswith("mergeCell") else last
            if deletion.takes(first, needed) and deletion.takes(first, last) <= last - first:
                raise BrokenReference(f"the cells {area} belong together, and a dropped row is among them")
    number = 0
    for row in root.findall("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        if deletion.takes(number, number):
            row.getparent().remove(row)
        elif (moved := deletion.row(number)) != number:
            row.set("r", str(moved))
            for cell in row.iterfind("{*}c[@r]"):
                cell.set("r", cell.get("r").rstrip("0123456789") + str(moved))


def _move_areas(root: Any, deletion: RowDeletion) -> None:
    """A comment, link or rule goes with its row."""
    for element in root.xpath("//*[@ref or @sqref]"):
        attribute = "ref" if "ref" in element.attrib else "sqref"
        if moved := deletion.areas(element.get(attribute)):
            element.set(attribute, moved)
        elif (parent := element.getparent()) is not None:
            parent.remove(element)
            if "count" in parent.attrib:
                parent.set("count", str(len(parent)))
            if not len(parent) and parent.tag.endswith(("mergeCells", "hyperlinks", "dataValidations")):
                parent.getparent().remove(parent)
    for element in root.iter("{*}sqref"):
        element.text = deletion.areas(element.text) or deletion.area(element.text.split()[0], is_anchor=True)
    for corner in root.xpath("//*[local-name()='from' or local-name()='to']/*[local-name()='row']"):
        corner.text = str(deletion.row(int(corner.text) + 1) - 1)


def _move_references(root: Any, deletion: RowDeletion, is_home: bool) -> None:
    for element in root.iter(*_FORMULAS):
        if element.text:
            cell = element.getparent().get("r")
            try:
                element.text = deletion.formula(element.text, is_on_the_sheet=is_home, is_cell=cell is not None)
            except BrokenReference as error:
                raise BrokenReference(f"the formula ={element.text[:40]} {error}") from None
    for source in root.iterfind(".//{*}worksheetSource[@ref]"):
        if source.get("sheet") == deletion.sheet:
            source.set("ref", deletion.area(source.get("ref"), is_anchor=True))


def _moved_note(shape: bytes, deletion: RowDeletion) -> bytes:
    if not (row := _NOTE_ROW.search(shape)):
        return shape
    number = int(row[0]) + 1
    return b"" if deletion.takes(number, number) else _NOTE_ROW.sub(b"%d" % (deletion.row(number) - 1), shape)


def _related(source: zipfile.ZipFile, part: str) -> Iterator[tuple[str, str]]:
    """The id and the path of each part that this one links to."""
    folder, name = posixpath.split(part)
    if (links := f"{folder}/_rels/{name}.rels") in source.namelist():
        for link in _parsed(source.read(links)):
            yield link.get("Id"), posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")


def _parsed(content: bytes) -> Any:
    try:
        return etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        raise InputError("The workbook has a damaged part; save it again, or give --output the ending .csv.") from None
