"""The benchmark data, and printing."""

import importlib.util
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from labelsieve.data.features import read_features
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.limits import LIBRARY_LIMITS

PLOTS = Path(__file__).parents[1] / "docs" / "plots"
WORK = Path(__file__).parents[1] / ".bench"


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


def matrix_of(features):
    return FeatureMatrix.of(read_features(features, len(features), LIBRARY_LIMITS))


def show(title, frame, digits=3):
    """Prints a data frame as a Markdown table."""
    frame = frame.reset_index()
    cells = frame.map(lambda cell: ("" if cell != cell else f"{cell:.{digits}f}") if isinstance(cell, float) else cell)
    rows = [frame.columns, ["---"] * frame.shape[1], *cells.to_numpy()]
    print(f"\n### {title}\n", *(f"| {' | '.join(map(str, row))} |" for row in rows), sep="\n", flush=True)


def image_case(case, folder):
    """Writes a case's images. Returns their paths, given labels and true labels, in the order of the folder.

    A case may end in the seed of its noise, as in "cars-40 seed 1".
    """
    name, _, seed = case.partition(" seed ")
    truth = panel("image_cases").write(name, folder, int(seed or 0)).sort_index()
    given = np.array([name.split("/")[0] for name in truth.index])
    return [folder / name for name in truth.index], given, truth.to_numpy(str)


def subplots(count):
    figure = Figure(figsize=(3.6 * count, 3.3), layout="constrained")
    axes = figure.subplots(1, count)
    for plot in axes:
        plot.spines[["top", "right"]].set_visible(False)
    return figure, axes


def save_plot(figure, name):
    figure.savefig(PLOTS / f"{name}.png", dpi=100)


def flipped(true, share, is_one_way, rng):
    """Flips a share of the labels to any other class or, one way, a share of each even class to the next."""
    classes, chosen = true.max() + 1, rng.random(len(true)) < share
    if is_one_way:
        return np.where(chosen & (true % 2 == 0) & (true + 1 < classes), true + 1, true)
    return np.where(chosen, (true + rng.integers(1, classes, len(true))) % classes, true)
