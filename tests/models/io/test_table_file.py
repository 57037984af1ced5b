import datetime
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve import InputError
from labelsieve.io.numbers import number_from
from tests.support.files import read

TIDY = "town,area,price\nKöln,50.5,1200.5\nBonn,,980\nKöln,72,-3.25\n"
UNTIDY = {
    "semicolons and decimal commas": TIDY.replace(",", ";").replace(".", ",").encode(),
    "tabs and CRLF": TIDY.replace(",", "\t").replace("\n", "\r\n").encode(),
    "byte-order mark": TIDY.encode("utf-8-sig"),
    "UTF-16": TIDY.encode("utf-16"),
    "Windows text": TIDY.encode("cp1252"),
    "title": f"Price\nFlats, 2024\n\n{TIDY}".encode(),
    "empty rows": TIDY.replace("\n", "\n,,\n\n").encode(),
    "letter case and spaces": TIDY.replace("price", " PRICE ").replace(",50", ", 50").encode(),
    "words for missing": TIDY.replace(",,", ",N/A,").encode(),
    "a spreadsheet error": TIDY.replace(",,", ",#DIV/0!,").encode(),
    "a category in capitals": TIDY.replace("Köln", "KÖLN", 1).encode(),
    "gzip": gzip.compress(TIDY.encode(), mtime=0),
    "spaces": TIDY.replace(",,", ",?,").replace(",", "   ").encode(),
    "money": TIDY.replace("1200.5", '"$1,200.50"').replace("-3.25", "(3.25)").encode(),
    "trailing commas": TIDY.replace("5\n", "5,\n").encode(),
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_file_reads_like_the_tidy_one_and_is_written_back_as_it_was(kind):
    table = read(UNTIDY[kind])
    assert table.numeric_labels().tolist() == [1200.5, 980, -3.25]
    assert [town.title() for town in table.features[0].combine_chunks().dictionary.to_pylist()] == ["Köln", "Bonn"]
    np.testing.assert_array_equal(table.features[1], [50.5, np.nan, 72])
    assert table.file.grid.only(np.ones(3, dtype=bool)) == UNTIDY[kind]


def test_kept_rows_keep_their_quotes_zeros_and_line_breaks():
    table = read(b'zip,note,price\r\n00501,"two\nlines",1.50\r\n00502,x,9\r\n00503,"",2e0')
    assert (
        table.file.grid.only(np.array([True, False, True]))
        == b'zip,note,price\r\n00501,"two\nlines",1.50\r\n00503,"",2e0'
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04 cut short", "not a whole Excel"),
        (b"PAR1 cut short", "not a whole Parquet"),
        (b'{"price": 1}\n[2]', "Line 2 is not a JSON object"),
        (b"1,2\n3,4\n", "no header; name a column by its number"),
        (b"area,price\n", "no rows"),
        (b"area,prices\n1,2\n", "did you mean 'prices'"),
        (b"Price,PRICE\n1,2\n", "2 columns"),
        (b"area,price\n1,2\n3,4,5\n", "Line 3 has 3 cells"),
        (b'area,price\n1,2\n3,"4\n5,6\n', "Line 3 opens a quote"),
        (b'area,price\n1,"1,234"\n', "Line 2 has '1,234'"),
        (b"area,price\n1,2\n\n3,inf\n", r"Row 2 \(line 4\)"),
        (b"area,price\n1,cheap\n", "labelsieve detect"),
    ],
)
def test_an_unusable_or_ambiguous_file_gets_a_message_that_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content).numeric_labels()


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_number_reads_back_with_either_decimal_mark(number):
    assert number_from(repr(number), decimal_comma=False) == number
    assert number_from(repr(number).replace(".", ","), decimal_comma=True) == number


FRAME = pd.read_csv(io.StringIO(TIDY)).assign(zip=["00501", "=1+1", "00502"])
TYPED_FORMATS = {
    "excel": (
        lambda file: FRAME.to_excel(file, index=False, startrow=2),
        lambda file: pd.read_excel(file, header=2, engine="openpyxl", dtype={"zip": str}),
    ),
    "parquet": (FRAME.to_parquet, pd.read_parquet),
    "json lines": (
        lambda file: FRAME.to_json(file, orient="records", lines=True),
        lambda file: pd.read_json(file, lines=True, dtype={"zip": str}),
    ),
}


@pytest.mark.parametrize("kind", TYPED_FORMATS)
def test_other_formats_read_like_csv_and_keep_their_rows_in_their_own_format(kind):
    write, read_back = TYPED_FORMATS[kind]
    write(content := io.BytesIO())
    table = read(content.getvalue())
    kept = read_back(io.BytesIO(table.file.grid.only(np.array([True, False, True]))))

    assert table.numeric_labels().tolist() == [1200.5, 980, -3.25]
    np.testing.assert_array_equal(table.features[1], [50.5, np.nan, 72])
    pd.testing.assert_frame_equal(kept, FRAME.drop(index=1).reset_index(drop=True))


def test_a_workbooks_sheet_is_found_by_the_label_and_its_text_never_becomes_a_formula():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the data"])
    sheet = workbook.create_sheet("flats")
    for row in (["note", "price"], ["=1+1", 501], ["x", 2]):
        sheet.append(row)
    sheet["A2"].data_type, sheet["B2"].number_format = "s", "00000"
    workbook.save(content := io.BytesIO())

    kept = openpyxl.load_workbook(io.BytesIO(read(content.getvalue()).file.grid.only(np.array([True, False]))))["flats"]

    assert (kept["A2"].value, kept["A2"].data_type, kept["B2"].number_format, kept.max_row) == ("=1+1", "s", "00000", 2)
    with pytest.raises(InputError, match="Sheet, flats"):
        read(content.getvalue(), "last")


@pytest.mark.parametrize("label", ["3", "last"])
def test_a_file_without_a_header_loses_no_row(label):
    assert read(b"M,0.4,3\nF,0.5,9\nM,0.4,3\n", label).numeric_labels().tolist() == [3, 9, 3]
    assert read(b"a,x,3\nb,y,9\n", label, no_header=True).numeric_labels().tolist() == [3, 9]


@pytest.mark.parametrize("header", ["0,1,2", "400.5,401.5,last", "2000,2005,2010", "Label:,last,\nx,y,last"])
def test_columns_may_be_named_by_numbers(header):
    assert read(f"{header}\n7,5,3\n8,6,9\n".encode(), "last").numeric_labels().tolist() == [3, 9]


def test_it_says_how_each_column_is_used_and_reads_declared_codes_as_missing():
    table = read(
        b"id;shop;kind;size;junk;one;price\na;1;x;-200,0;inf;1;5\nb;1;y;2;0;1;-200\nc;2;x;3;0;1;7\n",
        groups="SHOP",
        ignore=["junk"],
        missing=["-200"],
    )
    assert [use.use for use in table.uses] == ["ignored", "groups", "category", "number", "ignored", "ignored", "label"]
    np.testing.assert_array_equal(
        [table.features["size"].to_numpy(), table.numeric_labels()], [[np.nan, 2, 3], [5, np.nan, 7]]
    )
    assert table.parsed_labels.numbers[1] == -200


def test_classes_that_differ_only_in_spelling_are_one():
    table = read(b"x,price\n1,Cat\n2,cat\n3,cat \n4,1\n5,1\n6,1.0\n7,NA\n8,None\n")
    assert table.class_labels() == ["cat", "cat", "cat", "1", "1", "1", None, "None"]


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        (b'rooms,price\n"1,2",999\n"3,4","1,012"\n', [999, 1012]),
        (b'rooms,price\n1,2\n2,"1,125"\n', [2, 1.125]),
        (b'{"t":"1,2","price":1.125}\n{"t":"3,4","price":3}\n', [1.125, 3]),
        (b"x;price\n0;3.133\n1;1.196\n", [3.133, 1.196]),
        (b"x;price\n0,5;3.133\n1;1.196\n", [3133, 1196]),
        (b'name\tprice\n"big\t1\nb\t2\n12" pan\t3\n', [1, 2, 3]),
        (b"1,,,,5\n1,2,3,4,6\n1,2,3,4,7\n", [5, 6, 7]),
        (b"1,2,3\n4,5,6\n1,2,3\n", [3, 6, 3]),
    ],
)
def test_other_columns_and_odd_rows_do_not_change_the_labels(content, labels):
    assert read(content, "last").numeric_labels().tolist() == labels


def test_ids_are_ignored_even_when_one_looks_like_a_huge_number():
    table = read(b",hash,GameID,day,price\n0,12e45678,7,1,5\n1,ab12,9,2,6\n2,ffff,8,3,7\n")
    assert [use.use for use in table.uses] == ["ignored", "ignored", "ignored", "number", "label"]


@pytest.mark.parametrize("days", [("1970-01-02", "1970-01-14"), ("2.1.1970", "14.1.1970"), ("1/2/70", "1/14/70")])
def test_dates_in_any_clear_spelling_are_the_same_dates(days):
    column = read(f"day,price\n{days[0]},1\n{days[1]},2\n".encode()).features[0]
    assert column.to_pylist() == [datetime.datetime(1970, 1, 2), datetime.datetime(1970, 1, 14)]


def test_a_list_in_each_row_becomes_columns():
    table = read(b'{"e": [1, 0.5], "price": 1}\n{"e": [2, 3], "price": 2}\n')
    assert [column.to_pylist() for column in table.features.columns] == [[1, 2], [0.5, 3]]
