"""Class errors that people really made, in sets that the probability was not fitted on, beside cleanlab."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from sklearn.datasets import load_digits
from sklearn.metrics import f1_score

from benchmarks.backbone import with_cleanlab
from benchmarks.common import data_folder, show
from benchmarks.embeddings import embeddings_of
from labelsieve import detect_label_noise
from labelsieve.local.backbones import SIZE


def figures(result, theirs, wrong):
    marks = {"flagged": result.flagged, "doubtful": result.doubtful, "cleanlab": theirs}
    return {
        name: f"{f1_score(wrong, rows):.2f} ({(rows & wrong).sum()} + {(rows & ~wrong).sum()})"
        for name, rows in marks.items()
    }


def digits():
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, Path(__file__).parents[1] / "examples" / "digit_folder.py", scratch], check=True
        )
        paths = sorted(Path(scratch).rglob("*.png"))
        features = embeddings_of([path.read_bytes() for path in paths], SIZE, int8=True)
    labels = np.array([int(path.parent.name) for path in paths])
    return features, labels, labels != load_digits().target[[int(path.stem) for path in paths]]


def run():
    folder, rows = data_folder() / "data" / "real_errors", {}
    features, labels, wrong = digits()
    for seed in range(3):
        result = detect_label_noise(labels, features=features, seed=seed)
        rows[f"the README's digits, seed {seed}"] = figures(result, with_cleanlab(features, labels), wrong)
    features = pd.read_csv(folder / "music_genre_majority.csv.gz")
    labels, true = features.pop("label").to_numpy(str), features.pop("true").to_numpy(str)
    result = detect_label_noise(labels, features=features)
    rows["music_genre_majority"] = figures(result, with_cleanlab(features, labels), labels != true)
    for path in sorted(folder.glob("*.npz")):
        data = np.load(path)
        labels, probabilities = data["labels"], data["probabilities"].clip(0, 1)
        result = detect_label_noise(labels, probabilities=probabilities)
        rows[path.stem] = figures(result, find_label_issues(labels, probabilities, n_jobs=1), data["wrong"])
    show("Real errors: F1 (wrong + right labels marked)", pd.DataFrame(rows).T.rename_axis("set"))
