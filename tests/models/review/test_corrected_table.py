import datetime as dt
import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from labelsieve import InputError
from labelsieve.review.downloads import download_of

ARFF = "@relation r\n@attribute x numeric\n@attribute label {a,'b c'}\n@data\n"
# The file, with | around the row to drop and ~ around the first label; the label decided; what is written; options.
TEXTS = {
    "quotes": ('x,label\r\n"a,""b""\nc",~"cat"~\r\n|2,dog\r\n|3,dog', 'd"g', '"d""g"', {}),
    "padding": ("label, x\n~cat~, 1\n\n|dog, 2\n|dog, 3\nTotal, 6\n", "d, g", '"d, g"', {}),
    "title": ("Sales\n\nx;label\n1;~2,50 €~\n|2;3,10 €\n|3;4,20 €\n", "1234.5", "1234,5 €", {}),
    "dollars": ("x\tlabel\n1\t~$2.50~\n|2\t$3.10\n|3\t$4.20\n", "-7", "$-7", {}),
    "spaces": ("x  label\n1   ~2.5~\n|2   3.5\n|3   4.5\n", "7", "7", {}),
    "days": ("x,label\n1,~01.02.2020~\n|2,03.04.2020\n|3,25.06.2020\n", "2021-03-04", "04.03.2021", {}),
    "zone": (
        "x,label\n1,~2020-01-01T10:00:00Z~\n|2,2020-01-02T10:00:00Z\n|3,2020-01-03T10:00:00Z\n",
        "2021-03-04",
        "2021-03-04T00:00:00Z",
        {},
    ),
    "durations": ("x,label\n1,~1:00:00~\n|2,2:00:00\n|3,2:30:00\n", "0:45:00", "0:45:00", {}),
    "tags": ("x,label\n1,~a; b~\n|2,a\n|3,b\n", ["b", "c"], "b; c", {"tags": ";"}),
    "lists": ("x,label\n1,~['a']~\n|2,['b']\n|3,['b']\n", ["a", "b"], "\"['a', 'b']\"", {}),
    "json": ('{"x":1.0,"label":~0~}\n|{"x":2,"label":1}\n|{"x":3,"label":1}\n', "1", "1", {"kind": "classes"}),
    "truths": ('{"x": 1, "label": ~false~}\n|{"x": 2, "label": true}\n|{"x": 3, "label": true}', "True", "true", {}),
    "codes": ('{"x": "é", "label": ~"01"~}\n|{"x": "b", "label": "02"}\n|{"x": "c", "label": "02"}', "02", '"02"', {}),
    "arff": (f"{ARFF}1,~a~\n|2,a\n|3,'b c'\n", "b c", "'b c'", {}),
    "sparse": (f"{ARFF}{{0 1~~}}\n|{{0 2}}\n|{{0 3, 1 'b c'}}\n", "b c", ", 1 'b c'", {}),
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    "encode", [str.encode, lambda text: text.encode("utf-8-sig"), lambda text: gzip.compress(text.encode(), mtime=0)]
)
def test_a_text_file_changes_in_the_decided_cell_and_row_alone(opened, tmp_path, name, encode):
    marked, label, written, options = TEXTS[name]
    (path := tmp_path / "t").write_bytes(encode(marked.replace("~", "").replace("|", "")))
    before, _, after = "".join(marked.split("|")[::2]).split("~")
    review = opened(path, decide={0: label, 1: None}, **options)
    assert download_of(review, values_alone=False) == ("", encode(before + written + after))


@pytest.mark.parametrize(
    ("column", "label", "value"),
    [
        (pa.array([1, 2, 3], pa.int16()), "7", 7),
        (pa.array([1.5, 2.5, 3.5], pa.float32()), "7.25", 7.25),
        (pa.array(["a", "b", "b"]), "new", "new"),
        (pa.DictionaryArray.from_arrays(pa.array([1, 2, 2], pa.int8()), ["z", "a", "b"], ordered=True), "b", "b"),
        (pa.array([False, True, True]), "True", True),
        (pa.array([dt.date(2020, 1, day) for day in (1, 2, 3)]), "2021-03-04", dt.date(2021, 3, 4)),
        (pa.array([0, 9, 20], pa.timestamp("ms", "Asia/Tokyo")), "2021-03-04", dt.datetime(2021, 3, 4, tzinfo=dt.UTC)),
        (pa.array([60, 90, 200], pa.duration("s")), "1:00:00", dt.timedelta(hours=1)),
        (pa.array([[1], [2, 3], []]), ["2", "5"], [2, 5]),
    ],
    ids=lambda one: str(getattr(one, "type", "")),
)
def test_parquet_keeps_its_types(opened, tmp_path, column, label, value):
    pq.write_table(pa.table({"x": [1, 2, 3], "label": column}, metadata={"by": "us"}), path := tmp_path / "t.parquet")
    kind = "numbers" if label == "7" else "auto"
    written = pq.read_table(
        io.BytesIO(download_of(opened(path, decide={0: label, 1: None}, kind=kind), values_alone=False)[1])
    )
    assert written.schema.equals(pq.read_table(path).schema, check_metadata=True)
    assert written["label"].to_pylist() == [value, column[2].as_py()]


def test_a_label_that_its_column_cannot_hold_is_refused(opened, tmp_path):
    pd.DataFrame({"x": [1, 2, 3], "label": [10, 20, 30]}).to_parquet(path := tmp_path / "t.parquet")
    review = opened(path, decide={0: "2.5"}, kind="numbers")
    with pytest.raises(InputError, match=r"holds int64, so row 1 cannot be '2\.5'"):
        download_of(review, values_alone=False)
    assert download_of(review, values_alone=True) == (".csv", b"x,label\r\n1,2.5\r\n2,20\r\n3,30\r\n")


@pytest.mark.parametrize(
    ("cells", "label", "value"),
    [
        ([1.5, 2.5, 3.5], "7.25", 7.25),
        ([None, 2.5, 3.5], "7.25", 7.25),
        (["a", "b", "b"], "=b", "=b"),
        (["01", "02", "02"], "02", "02"),
        ([False, True, True], "True", True),
        ([dt.datetime(2020, 1, day) for day in (1, 2, 3)], "2021-03-04 06:00:00", dt.datetime(2021, 3, 4, 6)),
    ],
)
def test_a_workbook_keeps_its_styles_and_formulas(opened, tmp_path, cells, label, value):
    sheet = (workbook := openpyxl.Workbook()).active
    for row in ([None, "label", "x"], *([None, cell, at] for at, cell in enumerate(cells))):
        sheet.append(row)
    sheet["B2"].font = openpyxl.styles.Font(bold=True)
    workbook.create_sheet("Sums")["A1"] = "=SUM(Sheet!C2:C4)"
    workbook.save(saved := io.BytesIO())
    with zipfile.ZipFile(path := tmp_path / "t.xlsx", "w") as reordered:  # Excel puts the sheets after the workbook
        for name in sorted((source := zipfile.ZipFile(saved)).namelist()):
            reordered.writestr(name, source.read(name), zipfile.ZIP_DEFLATED, 1)

    written = openpyxl.load_workbook(
        io.BytesIO(download_of(opened(path, decide={0: label, 1: None}), values_alone=False)[1])
    )

    assert [cell.value for cell in written.active["B"]] == ["label", value, cells[2]]
    assert written.active["B2"].font.bold and written.active["B2"].data_type != "f"
    assert written["Sums"]["A1"].value == "=SUM(Sheet!C2:C3)"
