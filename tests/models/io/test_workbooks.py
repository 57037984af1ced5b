import io
import zipfile

import openpyxl
import pytest
import xlwt
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from labelsieve import InputError
from labelsieve.io.reports import check_can_be_kept
from tests.support.files import flats, read, without, written

FLATS = flats()


@pytest.fixture
def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Our flats"
    for row in [list(FLATS), *FLATS.to_numpy().tolist()]:
        book.active.append(row)
    return book


def less_the_tenth(workbook):
    return openpyxl.load_workbook(io.BytesIO(without(read(written(workbook.save)), 9)))


def test_formulas_follow_their_rows_on_every_sheet(workbook):
    sheet = workbook.active
    sheet["E1"] = "each"
    for row in range(2, 42):
        sheet[f"E{row}"] = f"=D{row}/B{row}*$B$41"
    workbook.create_sheet("sums").append(["=SUM('Our flats'!D2:D41)", "=D41", "='Our flats'!D:D", '="D41"'])
    workbook.defined_names["prices"] = DefinedName("prices", attr_text="'Our flats'!$D$2:$D$41")

    kept = less_the_tenth(workbook)

    assert [cell.value for cell in kept.active["E"][1:]] == [f"=D{row}/B{row}*$B$40" for row in range(2, 41)]
    assert next(kept["sums"].values) == ("=SUM('Our flats'!D2:D40)", "=D41", "='Our flats'!D:D", '="D41"')
    assert kept.defined_names["prices"].attr_text == "'Our flats'!$D$2:$D$40"


def test_comments_links_styles_tables_and_hidden_columns_stay_with_their_cells(workbook):
    sheet = workbook.active
    sheet["A11"].comment, sheet["A20"].comment = Comment("dropped", "a"), Comment("kept", "a")
    sheet["A21"].hyperlink, sheet["A22"].font = "https://example.org/", Font(bold=True)
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[30].hidden = True
    sheet.add_table(Table(displayName="flats", ref="A1:D41"))
    workbook.properties.title = "Rents"

    kept = less_the_tenth(workbook)

    sheet = kept.active
    assert [(cell.row, cell.comment.text) for cell in sheet["A"] if cell.comment] == [(19, "kept")]
    assert sheet["A20"].hyperlink.target == "https://example.org/" and sheet["A21"].font.bold
    assert sheet.column_dimensions["C"].hidden and sheet.row_dimensions[29].hidden
    assert (sheet.tables["flats"].ref, kept.properties.title) == ("A1:D40", "Rents")


def test_long_numbers_keep_every_digit(workbook):
    workbook.active["E1"], workbook.active["E30"] = "id", 777
    source, edited = zipfile.ZipFile(io.BytesIO(written(workbook.save))), io.BytesIO()
    with zipfile.ZipFile(edited, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b">777<", b">1234567890123456789<"))
    table = read(edited.getvalue())
    assert table.file.texts(table.id_column)[28].as_py() == "1234567890123456789"
    assert b">1234567890123456789<" in zipfile.ZipFile(io.BytesIO(without(table, 9))).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(("formula", "cause"), [("=D12-D11", "refers to D11"), ('=INDIRECT("D12")', "INDIRECT")])
def test_a_formula_that_would_change_its_meaning_is_refused_with_another_output(workbook, formula, cause):
    workbook.active["E1"], workbook.active["E12"] = "rise", formula
    with pytest.raises(InputError, match=rf"{cause}.*\.csv"):
        less_the_tenth(workbook)


def test_a_far_styled_cell_adds_no_rows_or_columns(workbook):
    workbook.active["XFD50000"].font = Font(bold=True)
    file = read(written(workbook.save)).file
    assert (file.rows, len(file.names)) == (40, 4)


def as_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("flats")
    for row, cells in enumerate([list(FLATS), *FLATS.to_numpy().tolist()], 2):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    return written(book.save)


@pytest.mark.parametrize("write", [as_xls, lambda: written(FLATS.to_excel, engine="odf", index=False, startrow=2)])
def test_xls_and_ods_are_read_with_their_own_row_numbers_and_offer_csv_as_output(write):
    table = read(write())
    assert table.numeric_labels().tolist() == FLATS.price.tolist() and table.file.grid.lines[0] == 4
    with pytest.raises(InputError, match=r"\.csv"):
        check_can_be_kept(table)
