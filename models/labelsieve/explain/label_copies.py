"""Columns that are a copy of the label. An error that is in both cannot be seen."""

import numpy as np
import pyarrow as pa

from labelsieve.api.results import Notice
from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.data.columns import Kind, column_name, kind_of, numbers_of
from labelsieve.phrases import listed

_AGREEMENT_OF_A_COPY = 0.97
# A few rows rule out most columns, at next to no cost.
_ROWS_TO_COMPARE, _FEWEST_ROWS = (300, 20_000), 30


def label_copies(features: pa.Table, rows: Indexes, labels: Array) -> list[str]:
    """`labels` are those rows' numbers, or their classes' positions."""
    is_numeric, names = labels.dtype.kind == "f", []
    kinds, is_copy = ((Kind.NUMBER,), _rise_together) if is_numeric else ((Kind.NUMBER, Kind.CATEGORY), _are_one_to_one)
    for at, column in enumerate(features.columns):
        if kind_of(column) in kinds and len(rows) >= _FEWEST_ROWS:
            values, steps = numbers_of(column)[:, 0], (-(-len(rows) // most) for most in _ROWS_TO_COMPARE)
            if all(is_copy(values[rows[::step]], labels[::step]) for step in steps):
                names.append(column_name(features, at))
    return names


def copy_notices(columns: list[str]) -> list[Notice]:
    names = list(map(repr, columns))
    subject = f"Columns {listed(names, 4)} are each" if len(names) > 1 else f"Column {listed(names)} is"
    advice = "If one was made from the other, it hides the label's errors: ignore it."
    return [Notice("label_copy", f"{subject} nearly a copy of the label. {advice}")] if names else []


def _rise_together(values: Floats, labels: Floats) -> bool:
    """A copy, in any unit and however rounded, orders the rows as the label does. A good predictor only nearly does."""
    values, labels = values[~np.isnan(values)], labels[~np.isnan(values)]
    for sign in (1, -1) if len(values) >= _FEWEST_ROWS else ():
        order = np.lexsort((sign * labels, values))
        gaps, rises = np.diff(values[order]), np.diff(sign * labels[order])
        has_detail = min((gaps > 0).sum(), (rises != 0).sum()) >= (rises != 0).sum() / 10 > 0
        if has_detail and (rises[gaps > 0] < 0).mean() < 1 - _AGREEMENT_OF_A_COPY:
            return not np.allclose(gaps, gaps[0])  # a counter has no close pairs, so any trend keeps its order
    return False


def _are_one_to_one(values: Floats, classes: Indexes) -> bool:
    codes, count = np.unique(values, return_inverse=True)[1], len(np.unique(classes))
    pairs, sizes = np.unique(codes * (classes.max() + 1) + classes, return_counts=True)
    commonest = np.argsort(-sizes, kind="stable")[:count]
    is_one_to_one = len(np.unique(pairs[commonest] // (classes.max() + 1))) == count > 1
    return bool(is_one_to_one and sizes[commonest].sum() > _AGREEMENT_OF_A_COPY * len(values))
