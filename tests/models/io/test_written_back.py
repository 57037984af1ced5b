import csv
import gzip
import io
import json

import arff
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.files import read, without, written

NAMES = ["id", "note", "count", "price"]
NOTES = st.text("ab01 ,;\t\n\"'=é北", max_size=8) | st.sampled_from(["NA", "007", "1e5", "Total", "2024-01-05"])
ROWS = st.lists(st.tuples(NOTES, st.none() | st.integers(-(10**14), 10**14), st.booleans()), min_size=2, max_size=25)


def delimited(separator, encoding="utf-8"):
    def write(rows):
        csv.writer(text := io.StringIO(), delimiter=separator).writerows([NAMES, *rows])
        return text.getvalue().encode(encoding)

    return write, lambda content: list(
        csv.reader(io.StringIO(content.decode(encoding), newline=""), delimiter=separator)
    )


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in [NAMES, *rows]:
        book.active.append(row)
    for cell in book.active["B"]:
        cell.data_type = "s"
    return written(book.save)


def as_arff(rows):
    attributes = list(zip(NAMES, ["INTEGER", "STRING", "INTEGER", "REAL"], strict=True))
    return arff.dumps({"relation": "r", "attributes": attributes, "data": rows}).encode()


def as_records(rows):
    return [dict(zip(NAMES, row, strict=True)) for row in rows]


SCHEMA = pa.schema(zip(NAMES, [pa.int16(), pa.string(), pa.int64(), pa.float32()], strict=True))
# Each has a writer and a reader that are not the product's.
FORMATS = {
    "commas": delimited(","),
    "semicolons in UTF-16": delimited(";", "utf-16"),
    "tabs": delimited("\t"),
    "gzip": (lambda rows: gzip.compress(delimited(",")[0](rows)), gzip.decompress),
    "xlsx": (as_workbook, lambda content: list(openpyxl.load_workbook(io.BytesIO(content)).active.values)),
    "parquet": (
        lambda rows: written(pq.write_table, pa.Table.from_pylist(as_records(rows), SCHEMA)),
        lambda content: pq.read_table(io.BytesIO(content)),
    ),
    "json lines": (lambda rows: "".join(json.dumps(one) + "\n" for one in as_records(rows)).encode(), bytes.splitlines),
    "arff": (as_arff, lambda content: arff.loads(content.decode())),
}


@pytest.mark.parametrize("kind", FORMATS)
@given(ROWS)
def test_the_output_read_back_is_the_input_less_the_flagged_rows(kind, drawn):
    write, read_back = FORMATS[kind]
    rows = [[1000 + at, note, count, 2.5 + at % 5] for at, (note, count, _) in enumerate(drawn)]
    flagged = [at for at, (*_, is_flagged) in enumerate(drawn) if is_flagged and at]

    table = read(write(rows))

    assert table.numeric_labels().tolist() == [row[-1] for row in rows]
    kept = [row for at, row in enumerate(rows) if at not in flagged]
    assert read_back(without(table, *flagged)) == read_back(write(kept))
