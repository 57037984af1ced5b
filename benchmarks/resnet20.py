"""ResNet20 trained by the auto recipe on each noisy image set, with cleanlab on the same network's probabilities."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from sklearn.metrics import average_precision_score, f1_score

from benchmarks.common import WORK, image_case, show
from labelsieve import ImageModel, detect_label_noise
from labelsieve.encoders.images import encode_images
from labelsieve.training.job import train
from labelsieve.training.stopping import hold_out

CASES = ("cars-5", "cars-40", "cars-40 seed 1", "cifar-aggregate", "cifar-worst", "cars-0")


def model_file(case, paths, labels):
    """Training takes minutes a case on one core, so a model from an earlier run is used again."""
    path = WORK / f"{case}.onnx"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        train(paths, labels, path)
    return path


def measure(case):
    with tempfile.TemporaryDirectory() as scratch:
        paths, labels, true = image_case(case, Path(scratch))
        model = ImageModel(model_file(case, paths, labels))
        result = detect_label_noise(labels, images=paths, model=model)
        probabilities = encode_images(paths, model).values
    given, wrong = np.searchsorted(model.card.classes, labels), labels != true
    flags = {"labelsieve": result.flagged, "cleanlab": find_label_issues(given, probabilities, n_jobs=1)}
    figures = {name: f1_score(wrong, flagged) if wrong.any() else flagged.mean() for name, flagged in flags.items()}
    figures["AP of the ranking"] = average_precision_score(wrong, result.score) if wrong.any() else np.nan
    return figures | {"epochs": str(model.card.training["epochs"])}


def unseen():
    """A model's stored cut on the images that it watched and never trained on, beside the others."""
    with tempfile.TemporaryDirectory() as scratch:
        figures = {}
        for case in ("cars-5", "cifar-aggregate"):
            paths, labels, true = image_case(case, Path(scratch, case))
            model = ImageModel(model_file(case, paths, labels))
            flagged = detect_label_noise(labels, images=paths, model=model).flagged
            wrong = labels != true
            parts = hold_out(np.unique(labels, return_inverse=True)[1], seed=0)
            for name, rows in zip(("trained on", "unseen"), (part.numpy() for part in parts), strict=True):
                figures[case, name] = {
                    "images": f"{len(rows):,}",
                    "wrong labels flagged": f"{flagged[rows][wrong[rows]].mean():.0%}",
                    "right labels flagged": f"{flagged[rows][~wrong[rows]].mean():.1%}",
                }
    show("The stored cut", pd.DataFrame(figures).T.rename_axis(["case", "images that were"]))


def run():
    show(
        "F1 with ResNet20 (cars-0: the share flagged)", pd.DataFrame({case: measure(case) for case in CASES}), digits=4
    )
    unseen()
