"""Class labels on scikit-learn's tables, beside cleanlab's CleanLearning."""

import itertools

import numpy as np
import pandas as pd
from cleanlab.classification import CleanLearning
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import scale

from benchmarks.common import flipped, show
from labelsieve import detect_label_noise

TABLES = {"digits": load_digits, "wine": load_wine, "breast cancer": load_breast_cancer}
NOISES = {
    "clean": (0, False),
    "10% even": (0.1, False),
    "30% even": (0.3, False),
    "10% one way": (0.1, True),
    "30% one way": (0.3, True),
}
SEEDS = (1, 2)


def with_cleanlab(features, labels, seed):
    """Its default model, given the scaled features that it needs to converge."""
    learner = CleanLearning(LogisticRegression(max_iter=1000), seed=seed, find_label_issues_kwargs={"n_jobs": 1})
    return learner.find_label_issues(scale(features), labels).is_label_issue.to_numpy()


def with_labelsieve(features, labels, seed):
    return detect_label_noise(labels, features=features, seed=seed).flagged


def run():
    rows = []
    for (table, load), (noise, how), seed in itertools.product(TABLES.items(), NOISES.items(), SEEDS):
        features, true = load(return_X_y=True)
        labels = flipped(true, *how, np.random.default_rng(seed))
        for name, judge in (("labelsieve", with_labelsieve), ("cleanlab", with_cleanlab)):
            flags = judge(features, labels, seed)
            rows.append((table, name, noise, f1_score(labels != true, flags) if how[0] else flags.mean()))
    figures = pd.DataFrame(rows, columns=["table", "method", "noise", "figure"])
    figures = figures.pivot_table("figure", ["table", "method"], "noise", sort=False)
    show("Class labels on tables: F1 (clean: the share flagged)", figures)
    show("Mean F1", figures.drop(columns="clean").mean(axis=1).groupby("method").mean().to_frame("F1"))
