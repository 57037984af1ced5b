"""On untouched real tables: how often a column is called a bad source, and what `check` takes whole numbers for."""

from collections import Counter

import numpy as np
import pandas as pd

from benchmarks.class_sets import class_tables
from benchmarks.common import show
from benchmarks.numeric_sets import tables
from labelsieve import detect_label_noise
from labelsieve.api.requests import FilterRequest
from labelsieve.data.dataset import read_dataset
from labelsieve.data.numeric_labels import read_numeric_labels
from labelsieve.explain.bad_sources import bad_source_notices
from labelsieve.kinds import kind_of_numbers, only_rows
from labelsieve.limits import LIBRARY_LIMITS


def labelled_tables():
    """The classes get codes in a random order."""
    for name, frame in tables("wild/numbers"):
        yield "numbers", name, frame, frame.pop("target").to_numpy(float)
    for name, features, true in class_tables("wild/classes"):
        yield "classes", name, features, np.random.default_rng(0).permutation(true.max() + 1)[true]


def run():
    counts = {"numbers": Counter(), "classes": Counter()}
    for kind, name, features, labels in labelled_tables():
        numbers = read_numeric_labels(labels, LIBRARY_LIMITS)
        dataset = read_dataset(FilterRequest(features, labels), numbers, None, LIBRARY_LIMITS)
        for notice in bad_source_notices(dataset, labels):
            print(f"{name}: {notice.message}")
            counts[kind]["with a notice about a source"] += 1

        def as_classes(rows, features=features, values=numbers.values):
            return detect_label_noise(only_rows(values, rows), features=features)

        counts[kind].update(["tables", f"taken for {kind_of_numbers(numbers.values, as_classes)[0]}"])
    show("Untouched tables", pd.DataFrame(counts).fillna(0).astype(int).rename_axis("labels"))
