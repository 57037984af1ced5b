"""Columns that are nearly a copy of the label. An error that is in both cannot be seen."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from scipy.stats import spearmanr

from labelsieve.arrays import Array
from labelsieve.results import Notice
from labelsieve_service.files.labelled_table import LabelledTable

_NEARLY = 0.97
_ROWS_TO_COMPARE = 20_000


def copies_of_numbers(table: LabelledTable, labels: Array) -> list[Notice]:
    def is_copy(values: Array) -> bool:
        if values.dtype != float or labels.dtype != float:
            return False
        pairs = np.column_stack([values, labels])[~np.isnan(values + labels)][:_ROWS_TO_COMPARE]
        return len(pairs) > 9 and np.ptp(pairs, axis=0).all() and abs(spearmanr(*pairs.T).statistic) > _NEARLY

    return _notices(table, is_copy)


def copies_of_classes(table: LabelledTable, labels: list[str | None]) -> list[Notice]:
    def is_copy(values: Array) -> bool:
        pairs = Counter(zip(map(str, values[:_ROWS_TO_COMPARE]), labels, strict=False))
        classes = len({label for _, label in pairs})
        commonest = pairs.most_common(classes)
        is_one_to_one = len({value for (value, _), _ in commonest}) == classes > 1
        return is_one_to_one and sum(count for _, count in commonest) > _NEARLY * pairs.total()

    return _notices(table, is_copy)


def _notices(table: LabelledTable, is_copy: Callable[[Array], bool]) -> list[Notice]:
    return [
        Notice(
            "label_copy",
            f"Column {table.file.names[column]!r} is nearly a copy of the label. If one was made from the other, "
            "it hides the label's errors: ignore it.",
        )
        for column, values in table.features.columns.items()
        if is_copy(values)
    ]
