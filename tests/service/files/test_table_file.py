import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve import InputError
from labelsieve_service.files.labelled_table import labelled_table
from labelsieve_service.files.numbers import number_from
from labelsieve_service.files.table_file import read_table_file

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
    "money": TIDY.replace("1200.5", '"$1,200.50"').replace("-3.25", "(3.25)").encode(),
    "trailing commas": TIDY.replace("5\n", "5,\n").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read_content(content, label="price"):
        (tmp_path / "table.csv").write_bytes(content)
        return labelled_table(read_table_file(tmp_path / "table.csv", label), label)

    return read_content


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_file_reads_like_the_tidy_one_and_is_written_back_as_it_was(read, kind):
    table = read(UNTIDY[kind])
    assert table.numeric_labels().tolist() == [1200.5, 980, -3.25]
    assert table.features[0].tolist() == ["köln", "bonn", "köln"]
    np.testing.assert_array_equal(table.features[1], [50.5, np.nan, 72])
    assert table.file.with_only(np.ones(3, dtype=bool)) == UNTIDY[kind]


def test_kept_rows_keep_their_quotes_zeros_and_line_breaks(read):
    table = read(b'zip,note,price\r\n00501,"two\nlines",1.50\r\n00502,x,9\r\n00503,"",2e0')
    assert (
        table.file.with_only(np.array([True, False, True]))
        == b'zip,note,price\r\n00501,"two\nlines",1.50\r\n00503,"",2e0'
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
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
def test_an_unusable_or_ambiguous_file_gets_a_message_that_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content).numeric_labels()


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_number_reads_back_with_either_decimal_mark(number):
    assert number_from(repr(number), decimal_comma=False) == number
    assert number_from(repr(number).replace(".", ","), decimal_comma=True) == number
