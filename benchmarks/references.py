"""New rows against a reference: beside the same rows judged within the whole table, and the time of a second batch."""

import numpy as np
import pandas as pd

from benchmarks.class_sets import class_tables
from benchmarks.common import flipped, panel, show
from benchmarks.numeric_sets import is_held_out, tables
from benchmarks.timing import seconds_of
from labelsieve import detect_label_noise, filter_regression
from labelsieve_client import Client
from tests.support.programs import Service

SHARE_NEW, SHARE_FLIPPED, MOST_ROWS = 0.15, 0.1, 1500
EDGES = (0, 0.05, 0.2, 0.5, 0.9, 1)


def both_ways(judge, features, labels, wrong):
    is_new = np.arange(len(labels)) % round(1 / SHARE_NEW) == 0
    for way, reference in (("against a reference", ~is_new), ("in the whole table", None)):
        result = judge(features=features, labels=labels, reference=reference)
        rows = pd.DataFrame({"way": way, "wrong": wrong, "flagged": result.flagged, "probability": result.probability})
        yield rows[is_new].dropna()


def cases():
    """Only the new rows have planted errors."""
    for name, frame in tables("wild/numbers"):
        if is_held_out(name):
            frame = frame[:MOST_ROWS].copy()
            yield "untouched numbers", filter_regression, frame, frame.pop("target"), False
    for _, features, true in list(class_tables("wild/classes"))[::3]:
        yield "untouched classes", detect_label_noise, features[:MOST_ROWS], true[:MOST_ROWS], False
    for case in list(panel("regression_cases").cases())[1::3]:
        is_new = np.arange(len(case.labels)) % round(1 / SHARE_NEW) == 0
        labels = np.where(is_new, case.labels, case.true_labels)
        yield "numbers with errors", filter_regression, case.features, labels, case.wrong
    for _, features, true in class_tables("classes"):
        true, is_new = true[:MOST_ROWS], np.arange(len(true[:MOST_ROWS])) % round(1 / SHARE_NEW) == 0
        labels = np.where(is_new, flipped(true, SHARE_FLIPPED, False, np.random.default_rng(0)), true)
        yield "classes with errors", detect_label_noise, features[:MOST_ROWS], labels, labels != true


def accuracy():
    rows = pd.concat(part.assign(kind=kind) for kind, *case in cases() for part in both_ways(*case))
    right, wrong = (rows[rows.wrong == mark].groupby(["kind", "way"]).flagged.mean() for mark in (False, True))
    show("New rows", pd.DataFrame({"right labels flagged": right, "wrong ones": wrong}), digits=4)
    rows = rows[rows.kind.str.endswith("errors") & (rows.way == "against a reference")]
    bins = pd.cut(rows.probability, EDGES, include_lowest=True).astype(str)
    show(
        "Calibration",
        rows.groupby(["kind", bins]).agg(
            given=("probability", "mean"), wrong=("wrong", "mean"), rows=("wrong", "size")
        ),
    )


def second_batch(known=50_000, batch=5):
    rng, figures = np.random.default_rng(0), {}
    features = rng.normal(size=(known + 2 * batch, 20))
    numbers = np.sin(features[:, 0]) + features[:, 1] * features[:, 2] + rng.normal(0, 0.1, len(features))
    operations = {
        "filter_regression": numbers,
        "detect_label_noise": np.digitize(numbers, [-1, -0.3, 0.3, 1]).astype(str),
    }
    with Service("--log-level", "warning") as service, Client(service.target) as client:
        for name, labels in operations.items():

            def call(start, operation=name, labels=labels):
                rows = np.r_[start : start + batch, :known]
                getattr(client, operation)(features=features[rows], labels=labels[rows], reference=rows < known)

            first, second = (seconds_of(lambda start=start: call(start)) for start in (known, known + batch))
            figures[name] = {"first, seconds": first, "second": second, "share": second / first}
    show(f"{batch} new rows against {known:,}, through the client", pd.DataFrame(figures).T.rename_axis("operation"))


def run():
    accuracy()
    second_batch()
