"""Sets of class labels whose truth is known, on which the probability of a wrong label is fitted.

They span what users bring: tables, embeddings of images and texts, and other models' probabilities; clean, with
planted errors, and with people's own. Sets of one family are left out together. A table is one family.
Images and texts come from too few sources to leave one out, so there each sample is a family.
"""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from scipy.special import softmax
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.common import data_folder, image_case, matrix_of, panel
from benchmarks.embeddings import case_embeddings, encoded_texts
from benchmarks.known_sets import family_of, log_uniform, made_from
from benchmarks.resnet20 import model_file
from labelsieve import ImageModel
from labelsieve.encoders.images import encode_images
from labelsieve.learning.encoding import standardised
from labelsieve.store import NoCache
from labelsieve.tasks.classes.calibration import Calibration
from labelsieve.tasks.classes.cross_validation import CrossValidation
from labelsieve.tasks.classes.signals import Source


@dataclass(frozen=True)
class KnownSet:
    family: str
    probabilities: np.ndarray
    given: np.ndarray
    wrong: np.ndarray
    source: Source = field(default_factory=Source)

    @property
    def is_real_table(self):
        return self.source.kind == "table" and not self.family.startswith(("clusters", "kinds"))


def class_tables(folder):
    """The name, features and classes (as 0, 1, 2, ...) of each table."""
    for path in sorted((data_folder() / "data" / folder).glob("*.csv.gz")):
        features = pd.read_csv(path)
        yield path.name.removesuffix(".csv.gz"), features, pd.factorize(features.pop("target"))[0]


def by_our_classifier(family, features, labels, true, seed=0):
    classes, given = np.unique(labels, return_inverse=True)
    options = {"groups": None, "confirmed": np.zeros(len(given), dtype=bool), "seed": seed, "cache": NoCache()}
    validation = CrossValidation(matrix_of(features), given, classes.tolist(), **options)
    predicted = validation.predict(given)
    return KnownSet(family, predicted.probabilities, given, labels != true, predicted.source)


def by_another_model(family, features, labels, true, rng):
    points, classes = standardised(matrix_of(features)), max(labels.max(), true.max()) + 1
    models = [
        LogisticRegression(C=rng.choice([0.003, 0.03, 1]), max_iter=100),
        KNeighborsClassifier(15, weights="distance"),
    ]
    if points.shape[1] < 128:
        models += [
            RandomForestClassifier(30, random_state=0),
            LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01),
        ]
        models += [GaussianNB(var_smoothing=1e-2), *[LGBMClassifier(n_jobs=1, verbose=-1)] * 2 * int(classes < 8)]
    model, probabilities = models[rng.integers(len(models))], np.zeros((len(labels), classes))
    for training, held in KFold(shuffle=True, random_state=0).split(points):
        model.fit(points[training], labels[training])
        probabilities[np.ix_(held, model.classes_)] = model.predict_proba(points[held])[:, : len(model.classes_)]
    return KnownSet(family, probabilities, labels, labels != true)


def with_errors(true, probabilities, rng):
    """One of the ways in which labels go wrong, at a random rate. `probabilities` come from the clean labels."""
    rows, classes = probabilities.shape
    rivals = np.where(np.eye(classes, dtype=bool)[true], 0, probabilities + 1e-9)
    kind = rng.choice(["even", "one way", "doubtful"], p=[0.45, 0.3, 0.25])
    if kind == "even":
        chance = log_uniform(0.005, 0.08, rng) if rng.random() < 0.45 else rng.uniform(0.08, 0.42)
        instead = (true + rng.integers(1, classes, rows)) % classes
    elif kind == "one way":
        leaking = rng.permutation(classes)[: rng.integers(1, classes + (classes > 2))]
        chance = rng.uniform(0.06, 0.38) * np.isin(true, leaking)
        look_alikes = (np.eye(classes)[true].T @ rivals).argmax(axis=1)
        instead = look_alikes[true] if rng.random() < 0.4 else (true + rng.integers(1, classes)) % classes
    else:
        doubt = rivals.max(axis=1) + log_uniform(0.03, 0.3, rng)
        chance, instead = rng.uniform(0.03, 0.2) * doubt / doubt.mean(), rivals.argmax(axis=1)
    return np.where(rng.random(rows) < chance, instead, true)


def variants(family, features, true, rng, noisy=1, real=None, share_of_other_models=0.25):
    """The clean set and noisy copies of it. `real` is labels that people gave."""
    classes, true = np.unique(true, return_inverse=True)
    if len(classes) < 2 or len(classes) > len(true) / 5 or np.sort(np.bincount(true))[-2] < 5:
        return []
    clean = by_our_classifier(family, features, true, true, seed=int(rng.integers(1, 2**31)))
    labellings = [with_errors(true, clean.probabilities, rng) for _ in range(noisy)]
    labellings += [] if real is None else [np.searchsorted(classes, real)]
    sets = [clean, *(by_our_classifier(family, features, labels, true) for labels in labellings)]
    others = [labels for labels in (true, *labellings) if rng.random() < share_of_other_models]
    return sets + [by_another_model(family, features, labels, true, rng) for labels in others]


def some_rows(count, rng, fewest=60, most=2000):
    return rng.permutation(count)[: int(log_uniform(fewest, most, rng))]


def of_a_table(name, features, true, fewest_rows, rng):
    rows = some_rows(len(true), rng, fewest_rows, max(2000, fewest_rows))
    return variants(family_of(name), features.iloc[rows], true[rows], rng, noisy=3)


def of_another_column(name, rng):
    """A column of few values as the label or, failing that, a measurement cut into grades."""
    frame = pd.read_csv(data_folder() / "data" / f"{name}.csv.gz")
    frame = frame.iloc[some_rows(len(frame), rng, fewest=100)]
    candidates = frame.columns[frame.nunique().between(2, 40)]
    if len(candidates) and (rng.random() < 0.75 or frame.target.nunique() < 20 or frame.target.dtype.kind not in "if"):
        labels = frame.pop(rng.choice(candidates))
    else:
        labels = pd.qcut(frame.pop("target"), rng.integers(2, 8), labels=False, duplicates="drop")
    present = labels.notna()
    return variants(family_of(name.split("/")[-1]), frame[present], pd.factorize(labels[present])[0], rng)


def of_two_or_three_classes(name, features, true, rng):
    common = np.flatnonzero(np.bincount(true) >= 15)
    rows = np.flatnonzero(np.isin(true, rng.permutation(common)[: rng.choice([2, 2, 3])]))
    rows = rows[some_rows(len(rows), rng, 100, 1200)]
    return variants(family_of(name), features.iloc[rows], true[rows], rng, noisy=2, share_of_other_models=0.1)


def of_extremes(path, rng):
    """The high and the low values of a measurement as two classes, with a gap between them."""
    frame = pd.read_csv(path)
    frame = frame.iloc[some_rows(len(frame), rng, 250, 1500)]
    values = frame.pop("target")
    low, high = values.quantile(rng.uniform([0.15, 0.55], [0.45, 0.85]))
    kept = (values <= low) | (values > high)
    labels = (values[kept] > high).to_numpy()
    return variants(family_of(path.name.split(".")[0]), frame[kept], labels, rng, noisy=2, share_of_other_models=0.1)


def of_measured_kinds(number, rng):
    """A few kinds of thing that overlap a little, seen through many related measurements."""
    classes, rows, hidden = rng.choice([2, 2, 2, 3, 4]), int(log_uniform(80, 1500, rng)), int(rng.integers(4, 9))
    true = rng.choice(classes, rows, p=rng.dirichlet(np.full(classes, 8)))
    traits = rng.uniform(1.5, 5) * np.eye(classes, hidden)[true] + rng.normal(size=(rows, hidden))
    features = traits @ rng.normal(size=(hidden, int(log_uniform(hidden, 60, rng))))
    features += rng.normal(0, rng.uniform(0.1, 1.5), features.shape)
    return variants(f"kinds {number}", features, true, rng, noisy=2, share_of_other_models=0.1)


def of_clusters(number, rng):
    classes = int(log_uniform(2, 13, rng)) if rng.random() < 0.9 else int(log_uniform(13, 120, rng))
    informative = int(rng.integers(np.log2(2 * classes) + 1, 14))
    features, true = make_classification(
        max(int(log_uniform(30, 2500, rng)), classes * int(rng.integers(6, 20))),
        informative + int(rng.integers(8)),
        n_informative=informative,
        n_redundant=0,
        n_classes=classes,
        n_clusters_per_class=int(rng.integers(1, 3)),
        weights=list(rng.dirichlet(np.full(classes, rng.choice([1, 5, 1000, 1000])))[:-1]),
        flip_y=0,
        class_sep=log_uniform(0.5, 5, rng),
        random_state=number,
    )
    return variants(f"clusters {number}", features, true, rng, noisy=2)


def of_a_simulated_model(number, rng):
    """A model that never saw the errors, from perfect to useless, and from timid to far too sure."""
    classes = int(log_uniform(2, 13, rng)) if rng.random() < 0.8 else int(log_uniform(13, 300, rng))
    rows = max(int(log_uniform(20, 20_000, rng)) // (1 + classes // 30), 3 * classes)
    shares = rng.dirichlet(np.full(classes, rng.choice([1, 5, 1000])))
    true, strength = rng.choice(classes, rows, p=shares), rng.uniform(0.2, 7)
    logits = strength * (strength * np.eye(classes)[true] + rng.normal(size=(rows, classes)))
    logits += np.log(shares) if rng.random() < 0.7 else 0
    probabilities = softmax(log_uniform(0.2, 3, rng) * logits, axis=1)
    labellings = (true, with_errors(true, probabilities, rng), with_errors(true, probabilities, rng))
    return [KnownSet(f"simulated {number}", probabilities, labels, labels != true) for labels in labellings]


def of_a_simulated_network(number, rng):
    """A network that was trained on very noisy images, and has memorised a little of each label."""
    classes, rows = rng.choice([2, 2, 3, 5, 10]), int(log_uniform(300, 6000, rng))
    true, sets = rng.choice(classes, rows, p=rng.dirichlet(np.full(classes, 30))), []
    for share in (0, rng.uniform(0.2, 0.35), rng.uniform(0.35, 0.43)):
        labels = np.where(rng.random(rows) < share, (true + rng.integers(1, classes, rows)) % classes, true)
        strength, memory = rng.uniform(1.5, 3.2), rng.uniform(0, 0.4)
        logits = strength * np.eye(classes)[true] + memory * np.eye(classes)[labels] + rng.normal(size=(rows, classes))
        probabilities = Calibration.fit(logits[None], labels).probabilities(logits[None])
        sets.append(KnownSet(f"network {number}", probabilities, labels, labels != true, Source("embeddings", 128)))
    return sets


def of_resnet20(case, rng):
    """Samples of a real network's outputs on its own training set, calibrated as the training job does."""
    with tempfile.TemporaryDirectory() as scratch:
        paths, labels, true = image_case(case, Path(scratch))
        outputs = encode_images(paths, ImageModel(model_file(case, paths, labels))).values
    given, sets = np.unique(labels, return_inverse=True)[1], []
    for number in range(6):
        rows = some_rows(len(given), rng, len(given) / 4, len(given))
        scores = np.log(outputs[rows].astype(float) + 1e-30)[None]
        probabilities = Calibration.fit(scores, given[rows]).probabilities(scores)
        sets.append(
            KnownSet(f"{case} {number}", probabilities, given[rows], (labels != true)[rows], Source("embeddings", 128))
        )
    return sets


def of_embeddings(family, load: Callable, rng, fewest_rows=100):
    features, true, real = load(rng)
    classes = np.unique(true)
    if rng.random() < 0.5:
        classes = rng.choice(classes, rng.integers(2, len(classes) + 1), replace=False)
    rows = np.flatnonzero(np.isin(true, classes) & np.isin(true if real is None else real, classes))
    rows = rows[some_rows(len(rows), rng, max(fewest_rows, 8 * len(classes)), max(3000, fewest_rows))]
    if real is not None and not np.isin(real[rows], true[rows]).all():
        return []
    real = None if real is None else real[rows]
    features = features[rows]
    if rng.random() < 0.3:  # a weaker encoder
        features = features + log_uniform(0.5, 3, rng) * features.std(axis=0) * rng.normal(size=features.shape)
    family = f"{family} {rng.integers(2**31)}"
    return variants(family, features, true[rows], rng, 1 + (real is None), real, share_of_other_models=0.15)


@cache
def image_set(case, size):
    return case_embeddings(case, size, int8=True)


def cifar(rng):
    crowd = np.load(data_folder() / "data" / "images" / "cifar10n_10k.npz")
    features = image_set("cifar-true", rng.choice([112, 168]))[0]
    return features, crowd["true"], crowd[rng.choice(["aggregate", "aggregate", "random1", "worst"])]


def of_a_crowd(labels, rng):
    crowd = np.load(data_folder() / "data" / "images" / "cifar10n_10k.npz")
    rows = rng.permutation(len(crowd["true"]))[: rng.integers(4000, 9000)]
    features = image_set("cifar-true", 168)[0][rows]
    return [by_our_classifier(f"cifar {len(rows)}", features, crowd[labels][rows], crowd["true"][rows])]


def of_misfiled_images(rng):
    """Every class, or half of them, leaks into one other."""
    true = np.load(data_folder() / "data" / "images" / "cifar10n_10k.npz")["true"].astype(np.intp)
    rows = some_rows(len(true), rng, 800, 4000)
    features, true = image_set("cifar-true", 112)[0][rows], true[rows]
    features = features + rng.uniform(0, 1) * features.std(axis=0) * rng.normal(size=features.shape)
    leaks = rng.random(10) < rng.choice([0.5, 1, 1])
    instead = np.where(leaks, (np.arange(10) + rng.integers(1, 10, 10)) % 10, np.arange(10))
    labels = np.where(rng.random(len(true)) < rng.uniform(0.05, 0.3), instead[true], true)
    return [by_our_classifier(f"cifar {len(rows)}", features, labels, true)]


def cars(rng):
    features, _, true = image_set("cars-0", 168)
    return features, true, None


def texts(case, rng):
    frame = panel("text_and_tag_cases").text_case(case)
    real = frame.label.to_numpy(str) if case == "news" else None
    return encoded_texts(frame.text.tolist()).values, frame.true.to_numpy(str), real


def of_published_probabilities(path, rng):
    data = np.load(path)
    rows = some_rows(len(data["true"]), rng, 300, 100_000)
    probabilities, true = data["probabilities"][rows].astype(float), data["true"][rows].astype(np.intp)
    labellings = (true, data["labels"][rows].astype(np.intp))
    return [KnownSet(f"{path.stem} {len(rows)}", probabilities, labels, labels != true) for labels in labellings]


def recipes():
    """By name, functions from a random generator to some sets."""
    data, found = data_folder() / "data", {}

    def add(name, count, recipe):
        found.update({f"{name} {number}": recipe for number in range(count)})

    for name, features, true in class_tables("classes"):
        add(f"{name} whole", 3, partial(of_a_table, name, features, true, 2000))
        add(f"{name} part", 3, partial(of_a_table, name, features, true, 60))
    for name, features, true in class_tables("wild/classes"):
        add(f"{name} whole", 1, partial(of_a_table, name, features, true, 2000))
    for path in sorted(data.glob("wild/*/*.csv.gz")):
        name = str(path.relative_to(data)).removesuffix(".csv.gz")
        add(name, 2, partial(of_another_column, name))
    for name, features, true in (*class_tables("classes"), *class_tables("wild/classes")):
        add(f"{name} few classes", 3 * (true.max() > 1), partial(of_two_or_three_classes, name, features, true))
    for path in sorted(data.glob("wild/numbers/*.csv.gz")):
        add(f"{path.name} extremes", 1, partial(of_extremes, path))
    for number in range(200):
        add(f"kinds {number}", 1, partial(of_measured_kinds, number))
        add(f"clusters {number}", 1, partial(of_clusters, number))
        add(f"simulated {number}", 1, partial(of_a_simulated_model, number))
    for path in sorted(data.glob("probabilities/*.npz")):
        add(path.stem, 12, partial(of_published_probabilities, path))
    for number in range(60):
        add(f"network {number}", 1, partial(of_a_simulated_network, number))
    for case in ("cars-0", "cars-5", "cars-40", "cifar-worst"):
        add(f"ResNet20 {case}", 1, partial(of_resnet20, case))
    add("cars", 10, partial(of_embeddings, "cars", cars))
    for case in ("news", "questions-0", "banking-0", "yoruba"):
        add(case, 12, partial(of_embeddings, case, partial(texts, case)))
    add("cifar", 50, partial(of_embeddings, "cifar", cifar))
    add("cifar whole", 4, partial(of_embeddings, "cifar", cifar, fewest_rows=6000))
    for labels in ("aggregate", "random1", "worst"):
        add(f"cifar {labels}", 3, partial(of_a_crowd, labels))
    add("cifar misfiled", 30, of_misfiled_images)
    return found


def known_sets():
    return made_from(recipes(), "class-sets")
