"""Numeric labels and a caller's own predictions of them, checked."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np

from labelsieve.arrays import Floats, Mask
from labelsieve.data.cells import as_array, as_column, as_numbers, check_length
from labelsieve.data.times import TimeKind, dates_in
from labelsieve.errors import InputError
from labelsieve.limits import Limits


@dataclass(frozen=True)
class NumericLabels:
    """NaN marks a missing label. With a `time_kind`, the values are seconds."""

    values: Floats
    time_kind: TimeKind | None = None

    @property
    def is_missing(self) -> Mask:
        return np.isnan(self.values)


def read_numeric_labels(labels: Any, limits: Limits) -> NumericLabels:
    remedy = "send one number a row (for one-hot classes, use DetectLabelNoise with the class names)"
    column = as_column([] if labels is None else labels, "labels", remedy, limits)
    is_untyped = column.dtype == object
    if is_untyped and (dates := dates_in(column)) is not None:
        return NumericLabels(dates, "date")
    numbers = as_numbers(column, "labels")
    if column.dtype.kind == "m" or (is_untyped and any(issubclass(kind, timedelta) for kind in set(map(type, column)))):
        return NumericLabels(numbers, "duration")
    return NumericLabels(numbers, "date" if column.dtype.kind == "M" else None)


def read_predictions(predictions: Any, judged: Mask, limits: Limits) -> Floats:
    """Rows by K. Those of the judged rows are complete."""
    matrix = as_numbers(as_array(predictions, "predictions", limits), "predictions")
    check_length("predictions", len(matrix), len(judged))
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    incomplete = (np.isnan(matrix).any(axis=1) | (matrix.shape[1] == 0)) & judged
    if incomplete.any():
        raise InputError(
            f"predictions[{incomplete.argmax()}] has a missing value; send a number, or set that row's label to null."
        )
    return matrix
