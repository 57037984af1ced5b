"""Columns that are a copy of the label. An error that is in both cannot be seen."""

from collections import Counter
from itertools import compress

import numpy as np
import pyarrow as pa

from labelsieve.api.results import Notice
from labelsieve.arrays import Array
from labelsieve.data.columns import Kind, kind_of, numbers_of
from labelsieve.io.phrases import listed

_AGREEMENT_OF_A_COPY = 0.97
_ROWS_TO_COMPARE, _FEWEST_ROWS = 20_000, 30


def copies_of_numbers(features: pa.Table, labels: Array) -> list[str]:
    """A copy, in any unit and however rounded, orders the rows as the label does. A good predictor only nearly does."""

    def is_copy(column: pa.ChunkedArray) -> bool:
        if kind_of(column) is not Kind.NUMBER or labels.dtype != float:
            return False
        rows = np.flatnonzero(~np.isnan(column.to_numpy() + labels))[:_ROWS_TO_COMPARE]
        return len(rows) >= _FEWEST_ROWS and any(
            _rise_together(column.to_numpy()[rows], sign * labels[rows]) for sign in (1, -1)
        )

    return list(compress(features.column_names, map(is_copy, features.columns)))


def copies_of_classes(features: pa.Table, labels: Array) -> list[str]:
    def is_copy(column: pa.ChunkedArray) -> bool:
        values = np.nan_to_num(numbers_of(column[:_ROWS_TO_COMPARE])[:, 0], nan=np.inf).tolist()
        pairs = Counter(zip(values, labels, strict=False))
        classes = len({label for _, label in pairs})
        commonest = pairs.most_common(classes)
        is_one_to_one = len({value for (value, _), _ in commonest}) == classes > 1
        return is_one_to_one and sum(count for _, count in commonest) > _AGREEMENT_OF_A_COPY * pairs.total()

    return list(compress(features.column_names, map(is_copy, features.columns)))


def _rise_together(values: Array, labels: Array) -> bool:
    """A counter has no close pairs, so any trend would keep its order."""
    order = np.lexsort((labels, values))
    gaps, rises = np.diff(values[order]), np.diff(labels[order])
    if np.allclose(gaps, gaps[0]):
        return False
    steps = gaps > 0
    has_detail = min(steps.sum(), (rises != 0).sum()) >= (rises != 0).sum() / 10 > 0
    return bool(has_detail and (rises[steps] < 0).mean() < 1 - _AGREEMENT_OF_A_COPY)


def copy_notices(columns: list[str]) -> list[Notice]:
    names = list(map(repr, columns))
    subject = f"Columns {listed(names, 4)} are each" if len(names) > 1 else f"Column {listed(names)} is"
    advice = "If one was made from the other, it hides the label's errors: ignore it."
    return [Notice("label_copy", f"{subject} nearly a copy of the label. {advice}")] if names else []
