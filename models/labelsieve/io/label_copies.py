"""Columns that are nearly a copy of the label. An error that is in both cannot be seen."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pyarrow as pa
from scipy.stats import spearmanr

from labelsieve.api.results import Notice
from labelsieve.arrays import Array
from labelsieve.data.columns import Kind, kind_of

_AGREEMENT_OF_A_COPY = 0.97
_ROWS_TO_COMPARE = 20_000


def copies_of_numbers(features: pa.Table, labels: Array) -> list[Notice]:
    def is_copy(column: pa.ChunkedArray) -> bool:
        if kind_of(column) is not Kind.NUMBER or labels.dtype != float:
            return False
        rows = np.flatnonzero(~np.isnan(column.to_numpy() + labels))[:_ROWS_TO_COMPARE]
        pairs = np.array([column.to_numpy()[rows], labels[rows]])
        return len(rows) > 9 and np.ptp(pairs, axis=1).all() and abs(spearmanr(*pairs).statistic) > _AGREEMENT_OF_A_COPY

    return _notices(features, is_copy)


def copies_of_classes(features: pa.Table, labels: Array) -> list[Notice]:
    def is_copy(column: pa.ChunkedArray) -> bool:
        pairs = Counter(zip(map(str, column[:_ROWS_TO_COMPARE].to_pylist()), labels, strict=False))
        classes = len({label for _, label in pairs})
        commonest = pairs.most_common(classes)
        is_one_to_one = len({value for (value, _), _ in commonest}) == classes > 1
        return is_one_to_one and sum(count for _, count in commonest) > _AGREEMENT_OF_A_COPY * pairs.total()

    return _notices(features, is_copy)


def _notices(features: pa.Table, is_copy: Callable[[pa.ChunkedArray], bool]) -> list[Notice]:
    return [
        Notice(
            "label_copy",
            f"Column {name!r} is nearly a copy of the label. If one was made from the other, "
            "it hides the label's errors: ignore it.",
        )
        for name, column in zip(features.column_names, features.columns, strict=True)
        if is_copy(column)
    ]
