"""The benchmark data, and printing."""

import importlib.util
import os
import sys
from pathlib import Path

import pandas as pd

PLOTS = Path(__file__).parents[1] / "docs" / "plots"


def data_folder():
    folder = Path(os.environ.get("LABELSIEVE_BENCH_DATA", ""))
    if not (folder / "panel").is_dir():
        sys.exit("The benchmark data is missing; give its folder as BENCH_DATA (see docs/benchmarks.md).")
    return folder.resolve()


def panel(name):
    """A module of cases and their scoring, which comes with the data."""
    specification = importlib.util.spec_from_file_location(name, data_folder() / "panel" / f"{name}.py")
    sys.modules[name] = module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def regression_tables():
    for path in sorted((data_folder() / "data" / "regression").glob("*.csv.gz")):
        features = pd.read_csv(path)
        yield path.name.removesuffix(".csv.gz"), features, features.pop("target").to_numpy(float)


def show(title, frame, digits=3):
    """Prints a data frame as a Markdown table."""
    frame = frame.reset_index()
    cells = frame.map(lambda cell: ("" if cell != cell else f"{cell:.{digits}f}") if isinstance(cell, float) else cell)
    rows = [frame.columns, ["---"] * frame.shape[1], *cells.to_numpy()]
    print(f"\n### {title}\n", *(f"| {' | '.join(map(str, row))} |" for row in rows), sep="\n", flush=True)
