"""Small files that describe much: the time and memory of `filter`, with every output, at two sizes."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.styles import Font

from benchmarks.common import show
from tests.support.files import flats
from tests.support.programs import LABELSIEVE, program


def long_cell(path, scale):
    flats(100).assign(note=["word " * 200_000 * scale] + ["short"] * 99).to_csv(path, index=False)


def repeated_long_string(path, scale):
    rows = 5000 * scale
    terms = pa.DictionaryArray.from_arrays(np.arange(rows) % 2, ["a" * 20_000, "b" * 20_000])
    pq.write_table(pa.table({**flats(rows).to_dict("list"), "terms": terms}), path, store_schema=False)


def far_styled_cell(path, scale):
    book = openpyxl.Workbook()
    for row in [list(flats()), *flats(1000 * scale).to_numpy().tolist()]:
        book.active.append(row)
    book.active[f"XFD{100_000 * scale}"].font = Font(bold=True)
    book.save(path)


def new_key_in_each_row(path, scale):
    rows = flats(2000 * scale).to_dict("records")
    path.write_text("".join(json.dumps(row | {f"key{at}": 1}) + "\n" for at, row in enumerate(rows)))


KINDS = {long_cell: ".csv", repeated_long_string: ".parquet", far_styled_cell: ".xlsx", new_key_in_each_row: ".jsonl"}


def cost_of_filter(path, label, folder):
    """Seconds, and the peak memory in MB."""
    outputs = ["--report", folder / "report.csv", "--output", folder / f"kept{path.suffix}"]
    started = time.perf_counter()
    timed = [program("time"), "--format=%M", LABELSIEVE, "filter", path, "--label", label, *outputs]
    run = subprocess.run(timed, capture_output=True, text=True, check=True)
    return time.perf_counter() - started, int(run.stderr.split()[-1]) / 1024


def run():
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for write, ending in KINDS.items():
            costs = []
            for scale in (1, 10):
                write(path := Path(scratch, f"table{ending}"), scale)
                costs.append(cost_of_filter(path, "price", Path(scratch)))
            seconds, memory = np.transpose(costs)
            figures[write.__name__.replace("_", " ")] = {
                "seconds": " / ".join(f"{one:.1f}" for one in seconds),
                "MB": " / ".join(f"{one:.0f}" for one in memory),
                "times as long": seconds[1] / seconds[0],
            }
    show("Heavy files, and the same with ten times the content", pd.DataFrame(figures).T.rename_axis("file"), digits=1)
