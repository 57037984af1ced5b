"""The cars and pedestrians with 5% flipped, as class folders and pasted into the pictures of a detection set."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.common import image_case, show
from tests.support.files import write_detection_set
from tests.support.programs import run_labelsieve


def run():
    with tempfile.TemporaryDirectory() as scratch:
        folder, figures = Path(scratch), {}
        paths, given, true = image_case("cars-5", folder / "plain")
        order = np.random.default_rng(0).permutation(len(paths))
        write_detection_set(folder / "boxes", [paths[row].read_bytes() for row in order], given[order].tolist())
        for name, source, rows in (
            ("class folders", "plain", slice(None)),
            ("COCO", "boxes/boxes.json", order),
            ("YOLO", "boxes/data.yaml", order),
        ):
            run_labelsieve("detect", source, "--report", "report.csv", cwd=folder, check=True)
            figures[name] = {"F1": f1_score((given != true)[rows], pd.read_csv(folder / "report.csv").flagged)}
    show("cars-5 in three forms", pd.DataFrame(figures).T.rename_axis("form"))
