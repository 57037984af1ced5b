"""The pretrained backbone with its probe, beside cleanlab on the same embeddings."""

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import scale

from benchmarks.common import show
from benchmarks.embeddings import case_embeddings, embeddings_of
from labelsieve import detect_label_noise, filter_regression
from labelsieve.local.backbones import SIZE
from tests.support.samples import encoded

CASES = ("cars-5", "cars-40", "cifar-aggregate", "cifar-random1", "cifar-worst", "cifar-true")
LOOK_ALIKES = {"cat": "dog", "automobile": "truck", "deer": "horse"}
SIZES, IMAGES_FOR_SIZES = (112, SIZE), 2000


def with_cleanlab(features, labels):
    given, folds = np.unique(labels, return_inverse=True)[1], StratifiedKFold(shuffle=True, random_state=0)
    model = LogisticRegression(C=0.003, max_iter=200)
    return find_label_issues(
        given,
        cross_val_predict(model, scale(features.astype(float)), given, cv=folds, method="predict_proba"),
        n_jobs=1,
    )


def figure(flagged, wrong):
    return f1_score(wrong, flagged) if wrong.any() else flagged.mean()


def classes():
    figures = {}
    for case in CASES:
        features, labels, true = case_embeddings(case, SIZE, int8=True)
        flags = {
            "labelsieve": detect_label_noise(labels, features=features).flagged,
            "cleanlab": with_cleanlab(features, labels),
        }
        figures[case] = {name: figure(flagged, labels != true) for name, flagged in flags.items()}
    show("F1 with the backbone (cifar-true: the share flagged)", pd.DataFrame(figures).rename_axis("method"))


def one_way():
    """At 112 pixels the classifier errs often, and most between the classes that leak into each other."""
    features, _, true = case_embeddings("cifar-true", SIZES[0], int8=True)
    classes, rng, figures = np.unique(true), np.random.default_rng(0), {}
    among_look_alikes = np.isin(true, [*LOOK_ALIKES, *LOOK_ALIKES.values()])
    for name, rows, instead, share in (
        ("each class to the next", np.arange(3000), dict(zip(classes, np.roll(classes, -1), strict=True)), 0.15),
        ("look-alikes, 15% of all labels", among_look_alikes, LOOK_ALIKES, 0.3),
        ("look-alikes, 15% of three classes", among_look_alikes, LOOK_ALIKES, 0.15),
    ):
        labels = np.array([instead.get(label, label) if rng.random() < share else label for label in true[rows]])
        result, wrong = detect_label_noise(labels, features=features[rows]), labels != true[rows]
        figures[name] = {
            "accuracy": np.mean(result.suggested == true[rows]),
            "flagged": figure(result.flagged, wrong),
            "cleanlab": figure(with_cleanlab(features[rows], labels), wrong),
        }
    show("One-way flips: F1", pd.DataFrame(figures).T.rename_axis("flips"))


def sizes():
    figures = {}
    for size in SIZES:
        features, labels, true = case_embeddings("cifar-aggregate", size, IMAGES_FOR_SIZES, int8=True)
        result = detect_label_noise(labels, features=features)
        figures[str(size)] = {
            "accuracy": np.mean(result.suggested == true),
            "F1": figure(result.flagged, labels != true),
        }
    show(f"Input size, on {IMAGES_FOR_SIZES} images of cifar-aggregate", pd.DataFrame(figures).T.rename_axis("pixels"))


def angles():
    """600 digits, each turned by up to 60 degrees either way; 30 get an angle that is off by 50 to 90."""
    rng, digits = np.random.default_rng(0), load_digits().images[:600]
    labels, wrong = rng.uniform(-60, 60, len(digits)), np.arange(len(digits)) < 30
    images = [
        Image.fromarray((digit * 15).astype(np.uint8))
        .resize((64, 64), Image.Resampling.BICUBIC)
        .rotate(angle, Image.Resampling.BICUBIC)
        for digit, angle in zip(digits, labels, strict=True)
    ]
    labels[wrong] -= np.sign(labels[wrong]) * rng.uniform(50, 90, wrong.sum())
    figures = {}
    for precision in ("float32", "int8"):
        features = embeddings_of(list(map(encoded, images)), SIZE, int8=precision == "int8")
        results = [filter_regression(features, labels, seed=seed) for seed in range(4)]
        counts = {
            "errors among the 30 most suspect": [wrong[np.argsort(-one.score)[:30]].sum() for one in results],
            "errors flagged": [(~one.keep[wrong]).sum() for one in results],
            "right labels flagged": [(~one.keep[~wrong]).sum() for one in results],
        }
        figures[precision] = {name: ", ".join(map(str, by_seed)) for name, by_seed in counts.items()}
    show("Rotated digits, by seed", pd.DataFrame(figures).T.rename_axis("backbone"))


def run():
    classes()
    one_way()
    sizes()
    angles()
