"""A caller's own class probabilities, and the class of each of their columns."""

from typing import Any

import numpy as np

from labelsieve.api.declaration import name_of
from labelsieve.api.results import ClassValue
from labelsieve.arrays import Floats, Mask
from labelsieve.data.cells import as_array, as_column, as_numbers, check_length
from labelsieve.data.class_labels import ClassLabels, class_in
from labelsieve.data.frames import frame_of
from labelsieve.errors import InputError
from labelsieve.limits import Limits

# Leaves room for probabilities that were rounded or stored in half precision.
_SUM_TOLERANCE = 0.05


def read_probabilities(
    probabilities: Any, classes: Any, labels: ClassLabels, judged: Mask, limits: Limits
) -> tuple[Floats, list[ClassValue]]:
    """Columns that are named by class go by their names. Others go by `classes`, or else in scikit-learn's order."""
    names: list[str] = []
    if (frame := frame_of(probabilities)) and len(frame.names) > 1:
        columns = [as_column(one, "probabilities", "send one number for each class", limits) for one in frame.columns]
        names, probabilities = frame.names, np.column_stack(columns)
    matrix = as_array(probabilities, "probabilities", limits)
    # This may be the largest array of all, so floats are neither widened nor copied.
    matrix = _checked(
        matrix if matrix.dtype in (np.float32, float) else as_numbers(matrix, "probabilities"), judged, limits
    )
    # 0, 1, 2... is what a frame's columns are called when nobody has named them.
    if len(set(names)) != matrix.shape[1] or names == list(map(str, range(len(names)))):
        names = []

    if classes is None:
        is_named = bool(names) and any(name_of(value) in names for value in labels.distinct())
        return matrix, list(names) if is_named else _implied_classes(labels, matrix.shape[1])
    stated = _stated_classes(classes, matrix.shape[1], limits)
    if set(names) == set(map(name_of, stated)):
        matrix = matrix[:, [names.index(name_of(value)) for value in stated]]
    return matrix, stated


def _checked(matrix: Floats, judged: Mask, limits: Limits) -> Floats:
    check_length("probabilities", len(matrix), len(judged))
    if matrix.ndim != 2 or matrix.shape[1] < 2:
        raise InputError("probabilities[0] has fewer than 2 values; send one for each class ([1 - p, p] for two).")
    if matrix.shape[1] > limits.classes:
        raise InputError(f"probabilities has {matrix.shape[1]} columns; send at most {limits.classes} classes.")
    if matrix.size and matrix.min() >= 0 and matrix.max() <= 1 and _sums_to_one(matrix).all():
        return matrix
    matrix = as_numbers(matrix, "probabilities")
    faults = {
        "has a missing value; send a probability for every class": np.isnan(matrix).any(axis=1),
        "has a value outside 0 to 1; if these are logits, apply a softmax": ((matrix < 0) | (matrix > 1.001)).any(1),
        "does not sum to 1; send every class's column, normalised": ~_sums_to_one(matrix),
    }
    for fault, rows in faults.items():
        if (rows & judged).any():
            raise InputError(f"probabilities[{(rows & judged).argmax()}] {fault}.")
    return np.minimum(matrix, 1.0)


def _sums_to_one(matrix: Floats) -> Mask:
    return np.asarray(np.abs(np.einsum("ij->i", matrix) - 1) <= _SUM_TOLERANCE)


def _implied_classes(labels: ClassLabels, columns: int) -> list[ClassValue]:
    seen = labels.distinct()
    if len(seen) == columns:
        return seen
    if all(isinstance(value, int) and 0 <= value < columns for value in seen):
        return list(range(columns))
    raise InputError(
        f"classes is missing, and labels has {len(seen)} different values for {columns} probability columns; "
        "send the class of each column."
    )


def _stated_classes(classes: Any, columns: int, limits: Limits) -> list[ClassValue]:
    column = as_column(classes, "classes", "send one name or number for each probability column", limits)
    if len(column) != columns:
        raise InputError(f"classes has {len(column)} entries for {columns} probability columns; send one for each.")
    by_name: dict[str, ClassValue] = {}
    for position, cell in enumerate(column.tolist()):
        value = class_in(cell, "classes", position)
        if value is None or name_of(value) in by_name:
            raise InputError(f"classes[{position}] is empty or repeats an earlier class; name each column once.")
        by_name[name_of(value)] = value
    return list(by_name.values())
