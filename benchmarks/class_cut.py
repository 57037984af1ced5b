"""Your own probabilities, beside cleanlab: published ones for CIFAR-10N, and those of small models."""

import itertools

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.common import data_folder, flipped, show
from labelsieve import detect_label_noise

JUDGES = {
    "flagged": lambda labels, probabilities: detect_label_noise(labels, probabilities=probabilities).flagged,
    "doubtful": lambda labels, probabilities: detect_label_noise(labels, probabilities=probabilities).doubtful,
    "cleanlab": lambda labels, probabilities: find_label_issues(labels, probabilities, n_jobs=1),
}
MODELS = (LinearDiscriminantAnalysis(), KNeighborsClassifier(40, weights="distance"))
SEPARATIONS = {"strong": 2.5, "middling": 1.5, "weak": 0.7}
NOISES = {"clean": (0, False), "10% even": (0.1, False), "30% even": (0.3, False), "30% one way": (0.3, True)}


def cifar():
    figures = {name: {} for name in JUDGES}
    for name, judge in JUDGES.items():
        on_true = []
        for path in sorted((data_folder() / "data" / "probabilities").glob("*.npz")):
            data = np.load(path)
            probabilities, labels, true = data["probabilities"].astype(float), data["labels"], data["true"]
            figures[name][path.stem.removeprefix("cifar10n_")] = f1_score(labels != true, judge(labels, probabilities))
            on_true.append(judge(true, probabilities).mean())
        figures[name]["flagged on true labels"] = f"{max(on_true):.2%}"
    show("F1 on CIFAR-10N", pd.DataFrame(figures).T.rename_axis("method"))


def planted():
    rows, rng = [], np.random.default_rng(0)
    for (strength, separation), classes in itertools.product(SEPARATIONS.items(), (2, 3, 6, 20)):
        features, true = make_classification(
            3000,
            12,
            n_informative=10,
            n_classes=classes,
            n_clusters_per_class=1,
            flip_y=0,
            class_sep=separation,
            random_state=classes,
        )
        for model, (noise, how) in itertools.product(MODELS, NOISES.items()):
            labels = flipped(true, *how, rng)
            probabilities = cross_val_predict(model, features, labels, method="predict_proba")
            for name, judge in JUDGES.items():
                flags = judge(labels, probabilities)
                rows.append((strength, name, noise, f1_score(labels != true, flags) if how[0] else flags.mean()))
    table = pd.DataFrame(rows, columns=["model", "method", "noise", "figure"])
    show(
        "Planted flips: F1 (clean: the share flagged)",
        table.pivot_table("figure", ["model", "method"], "noise", sort=False),
    )


def run():
    cifar()
    planted()
