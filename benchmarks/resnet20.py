"""ResNet20 trained by the auto recipe on each noisy image set, with cleanlab on the same network's probabilities."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from sklearn.metrics import average_precision_score, f1_score

from benchmarks.common import WORK, image_case, show
from labelsieve import ImageModel, detect_label_noise
from labelsieve.cache import NoCache
from labelsieve.images.scoring import score_images
from labelsieve.training.job import train

CASES = ("cars-5", "cars-40", "cifar-aggregate", "cifar-worst", "cars-0")


def model_for(case, paths, labels):
    """Training takes up to half an hour a case on one core, so a model from an earlier run is used again."""
    path = WORK / f"{case}.onnx"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        train(paths, labels, path)
    return ImageModel(path)


def measure(case):
    with tempfile.TemporaryDirectory() as scratch:
        paths, labels, true = image_case(case, Path(scratch))
        model = model_for(case, paths, labels)
        result = detect_label_noise(labels, images=paths, model=model)
        probabilities = score_images(model, paths, NoCache()).outputs
    given, wrong = np.searchsorted(model.card.classes, labels), labels != true
    flags = {"labelsieve": result.flagged, "cleanlab": find_label_issues(given, probabilities, n_jobs=1)}
    figures = {name: f1_score(wrong, flagged) if wrong.any() else flagged.mean() for name, flagged in flags.items()}
    figures["AP of the ranking"] = average_precision_score(wrong, result.score) if wrong.any() else np.nan
    return figures | {"epochs": str(model.card.training["epochs"])}


def run():
    show("F1 with ResNet20 (cars-0: the share flagged)", pd.DataFrame({case: measure(case) for case in CASES}))
