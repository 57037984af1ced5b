"""From a table file to typed columns, beside Arrow's own readers."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.common import show
from benchmarks.timing import seconds_of
from labelsieve.io.options import TableOptions
from labelsieve.io.sources import read_source

ROWS, COLUMNS = 200_000, 20
FORMATS = {
    "CSV": (pyarrow.csv.write_csv, pyarrow.csv.read_csv),
    "Parquet": (pyarrow.parquet.write_table, pyarrow.parquet.read_table),
}


def tables():
    rng = np.random.default_rng(0)
    numbers = {f"x{at}": rng.normal(100, 30, ROWS) for at in range(COLUMNS)}
    yield "doubles", numbers
    yield "three decimals", {name: values.round(3) for name, values in numbers.items()}
    others = {f"x{at}": rng.integers(1000, size=ROWS) for at in range(10, 15)}
    others |= {f"x{at}": rng.choice([f"town {one}" for one in range(50)], ROWS) for at in range(15, 19)}
    others["x19"] = np.datetime64("2020-01-01") + rng.integers(2000, size=ROWS)
    yield "numbers, counts, categories and dates", numbers | others


def typed_columns(path):
    table = read_source(path, "x0", TableOptions()).table
    return table.features, table.numeric_labels()


def run():
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table")
        for content, columns in tables():
            for name, (write, read) in FORMATS.items():
                write(pa.table(columns), path)
                turns = [[seconds_of(lambda way=way: way(path)) for way in (typed_columns, read)] for _ in range(5)]
                ours, theirs = np.min(turns, axis=0)
                rows.append((f"{name}: {content}", f"{ours:.3g} / {theirs:.3g}", theirs / ours))
    figures = pd.DataFrame(rows, columns=["file", "seconds, ours / Arrow's", "times as fast"]).set_index("file")
    show(f"Reading {ROWS:,} rows of {COLUMNS} columns", figures, digits=2)
