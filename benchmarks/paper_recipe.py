"""The paper's recipe on cars and pedestrians with 5% of the labels flipped, scored through a running service."""

import subprocess
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.common import panel, show
from tests.support.programs import LABELSIEVE, Service


def run():
    cases, figures = panel("image_cases"), {}
    with tempfile.TemporaryDirectory() as scratch, Service("--model-dir", scratch) as service:
        images, model, report = (Path(scratch, name) for name in ("images", "cars.onnx", "report.csv"))
        truth = cases.write("cars-5", images)
        for seed in ("0", "1"):
            for command in (
                ["train", images, "--recipe", "paper", "--output", model, "--seed", seed],
                ["detect", images, "--model", "cars", "--server", service.target, "--report", report],
            ):
                subprocess.run([LABELSIEVE, *command], check=True, capture_output=True)
            figures[seed] = cases.score(report, truth)
    show("The paper's recipe on cars-5", pd.DataFrame(figures).T.rename_axis("seed"))
