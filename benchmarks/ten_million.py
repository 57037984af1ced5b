"""Ten million rows of 20 columns, as Parquet, through `check` with a report and the kept rows."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from benchmarks.common import show
from benchmarks.scale import class_table, table
from tests.support.programs import LABELSIEVE

MILLIONS = (1, 10)


def write(path, make, millions):
    """A million at a time, so that this process stays small."""
    writer = None
    for seed in range(millions):
        features, labels = make(1_000_000, seed)
        part = pa.table({f"x{at}": column for at, column in enumerate(features.T)} | {"label": labels})
        writer = writer or pyarrow.parquet.ParquetWriter(path, part.schema)
        writer.write_table(part)
    writer.close()


def measure(make, millions):
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch, "rows.parquet"), make, millions)
        command = [LABELSIEVE, "check", "rows.parquet", "--report", "report.csv", "--output", "kept.parquet"]
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as run:
            headline = run.stdout.read().splitlines()[1]
            _, status, usage = os.wait4(run.pid, 0)
        assert status == 0
        return {"seconds": time.perf_counter() - started, "peak GB": usage.ru_maxrss * 1024 / 1e9, "said": headline}


def run(kinds=("numbers", "classes")):
    makers = {"numbers": table, "classes": class_table}
    figures = {(kind, millions): measure(makers[kind], millions) for kind in kinds for millions in MILLIONS}
    show("Through the command", pd.DataFrame(figures).T.rename_axis(["labels", "million rows"]), digits=1)
