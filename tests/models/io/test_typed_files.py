import datetime
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from labelsieve import InputError
from labelsieve.data.features import read_features
from labelsieve.limits import LIBRARY_LIMITS
from tests.support.files import assumed, flats, read, without, written

FLATS = flats()
CODES = ["01", "001", "NA", "1", None, "01"]


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "write", [lambda table: written(pq.write_table, table), lambda table: json_lines(table.to_pylist())]
)
def test_a_typed_file_keeps_its_strings_and_its_row_of_nulls(write):
    content = write(pa.table({"code": CODES, "price": [1, 2, 3, 4, None, 6]}))
    assert read(content, "code").class_labels() == CODES
    assert read(content).features["code"].to_pylist() == CODES


def test_json_lines_may_have_comments_which_stay():
    lines = ["# exported on Monday\n", *json_lines(FLATS.to_dict("records")).splitlines(keepends=True)]
    table = read("".join(lines))
    assert table.numeric_labels().tolist() == FLATS.price.tolist() and table.file.grid.lines[9] == 11
    assert without(table, 9).decode() == "".join(lines[:10] + lines[11:])


def test_a_new_key_in_each_row_makes_no_columns():
    table = read(json_lines({"x": row, "price": row % 7, f"key{row}": 1} for row in range(500)))
    assert table.file.names == ["x", "price"] and "496 more" in assumed(table)


ARFF = "% flats\n@RELATION flats\n@attribute 'the town' {North,'Old town'}\n@attribute sold date yyyy-MM-dd\n"
ARFF += "@attribute price numeric\n@data\n"


def test_arff_is_read_and_keeps_its_comments():
    rows = ["North,2024-01-05,1.5\n", "% between\n", "'Old town',2024-02-05,?\n", "{0 North, 1 2024-03-05, 2 7}\n"]
    table = read(ARFF + "".join(rows))
    np.testing.assert_array_equal(table.numeric_labels(), [1.5, np.nan, 7])
    assert [(use.use, use.note) for use in table.uses[:2]] == [("category", "2 values"), ("number", "dates")]
    assert without(table, 1).decode() == ARFF + "".join(rows[:2] + rows[3:])
    with pytest.raises(InputError, match="Line 8 does not fit"):
        read(ARFF + rows[0] + "West,2024-01-05,1\n")


def test_unusual_parquet_types_and_metadata_come_back_as_they_were():
    columns = {
        "view": pa.array(["a", "b", None], pa.string_view()),
        "nanoseconds": pa.array([1, 2 * 10**18 + 1, 3], pa.timestamp("ns", "Europe/Berlin")),
        "elapsed": pa.array([1, 2, 3], pa.duration("ns")),
        "clock": pa.array([1, 2, 3], pa.time64("ns")),
        "nested": pa.array([{"a": [1]}, None, {"a": []}]),
        "kind": pa.array(["x", "y", "x"]).dictionary_encode(),
        "big": pa.array([2**64 - 1, 1, 2], pa.uint64()),
        "price": pa.array([1, 2, 3], pa.decimal128(9, 2)),
    }
    content = written(pq.write_table, pa.table(columns, metadata={"owner": "sales"}), compression="zstd")
    table, before = read(content), pq.read_table(io.BytesIO(content))
    after = pq.ParquetFile(io.BytesIO(without(table, 2)))
    assert len(table.features) == 3 and after.read().equals(before.slice(0, 2), check_metadata=True)
    assert after.metadata.row_group(0).column(0).compression == "ZSTD"


def test_nanoseconds_need_no_pandas(tmp_path):
    times = pa.array(np.arange(40) * 10**15 + 1, pa.timestamp("ns"))
    pq.write_table(pa.table({**FLATS.to_dict("list"), "sold": times}), tmp_path / "t.parquet")
    (tmp_path / "pandas.py").write_text("raise ModuleNotFoundError('pandas', name='pandas')")
    arguments = ["filter", "t.parquet", "--label", "price", "--output", "k.parquet", "--suggestions", "s.csv"]
    program = "from labelsieve_service.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", program, *arguments], cwd=tmp_path, check=True)
    assert pq.read_table(tmp_path / "k.parquet")["sold"].equals(pa.chunked_array([times[:9], times[10:]]))
    assert "00:00:00.000000001" in (tmp_path / "s.csv").read_text()


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(1000, 1040, name="flat"), pd.RangeIndex(0, 80, 2), pd.Index([f"f{n}" for n in range(40)])]
)
def test_a_pandas_index_stays_and_is_no_feature(index):
    frame = FLATS.set_index(index)
    table = read(frame.to_parquet())
    assert table.features.column_names == ["town", "area", "rooms"]
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(without(table, 9))), frame.drop(index[9]))


def test_int96_dates_keep_their_far_years():
    days = [datetime.datetime(9999, 12, 31), datetime.datetime(1, 1, 1), datetime.datetime(2020, 5, 5)]
    content = written(pq.write_table, pa.table({"end": days, "price": [1, 2, 3]}), use_deprecated_int96_timestamps=True)
    after = pq.ParquetFile(io.BytesIO(without(read(content), 2)), coerce_int96_timestamp_unit="us")
    assert after.read()["end"].to_pylist() == days[:2] and after.schema[0].physical_type == "INT96"


def test_a_repeated_long_string_is_held_once():
    terms = pa.DictionaryArray.from_arrays(np.arange(5000) % 2, ["a" * 10_000, "b" * 10_000])
    content = written(pq.write_table, pa.table({"terms": terms, "price": range(5000)}), store_schema=False)
    assert read_features(read(content).features, 5000, LIBRARY_LIMITS).nbytes < 100_000
