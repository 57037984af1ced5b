"""A request about numeric labels, as checked rows."""

from typing import Any

import numpy as np

from labelsieve.arrays import Floats, Mask
from labelsieve.errors import InputError
from labelsieve.inputs.cells import as_array, as_column, as_numbers, check_length
from labelsieve.inputs.options import check_has_rows, check_whole, only_source
from labelsieve.inputs.table import read_groups, read_table
from labelsieve.inputs.times import dates_in, holds_durations
from labelsieve.regression.method import Rows


def read_rows(features: Any, labels: Any, predictions: Any, groups: Any, seed: int) -> tuple[Rows, Mask]:
    """The rows that have a label, and which of the request's rows those are."""
    check_whole("seed", seed)
    remedy = "send one number a row (for one-hot classes, use DetectLabelNoise with the class names)"
    column = as_column([] if labels is None else labels, "labels", remedy)
    dates = dates_in(column)
    numbers = as_numbers(column, "labels") if dates is None else dates
    check_has_rows(len(numbers))
    judged = ~np.isnan(numbers)
    source = only_source(features=features, predictions=predictions)
    rows = Rows(
        labels=numbers[judged],
        evidence=(
            read_table(features, len(numbers)).take(judged)
            if source == "features"
            else _read_predictions(predictions, judged)
        ),
        groups=None if groups is None else read_groups(groups, len(numbers))[judged],
        seed=seed,
        is_time=dates is not None or holds_durations(column),
    )
    rows.require(1)
    return rows, judged


def _read_predictions(predictions: Any, judged: Mask) -> Floats:
    matrix = as_numbers(as_array(predictions, "predictions"), "predictions")
    check_length("predictions", len(matrix), len(judged))
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    incomplete = (np.isnan(matrix).any(axis=1) | (matrix.shape[1] == 0)) & judged
    if incomplete.any():
        raise InputError(
            f"predictions[{incomplete.argmax()}] has a missing value; send a number, or set that row's label to null."
        )
    return matrix[judged]
