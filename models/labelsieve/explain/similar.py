"""Trusted rows that are like a doubtful one, by the columns that matter to the labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.data.dataset import Dataset
from labelsieve.learning.boosting import MOST_COLUMNS_TO_TRY
from labelsieve.learning.content import Content
from labelsieve.learning.encoded import EncodedRows
from labelsieve.learning.extra_trees import extra_tree
from labelsieve.randomness import generator
from labelsieve.threads import in_parallel, single_threaded_blas

_SIMILAR_ROWS, _TREES = 3, 20
_TRUSTED_ROWS, _MOST_PAIRS = (2000, 20_000), 10**9
_ROWS_FOR_IMPORTANCE, _ROWS_AT_ONCE = 2000, 500
_COLUMNS_TO_NAME, _LEAST_SHARE_TO_NAME = 2, 0.25


@dataclass(frozen=True)
class Likeness:
    """`similar` has some rows for each doubtful one, the likest first. `columns` are the table's that matter most."""

    similar: list[list[int]]
    columns: list[int]


def likeness(dataset: Dataset[Any], doubtful: Indexes, is_trusted: Mask, outputs: Floats, seed: int) -> Likeness:
    """`outputs` are the model's, rows by any number. Without features, rows are alike as far as those are."""
    if dataset.items is not None:
        by_code = [rows for _, rows in dataset.items.members()]
        others = (by_code[code] for code in dataset.items.codes[doubtful])
        return Likeness([rows[is_trusted[rows]][:_SIMILAR_ROWS].tolist() for rows in others], [])
    trusted = generator(seed, "similar").permutation(np.flatnonzero(is_trusted))[
        : np.clip(_MOST_PAIRS // len(doubtful), *_TRUSTED_ROWS)
    ]
    if not len(trusted):
        return Likeness([[] for _ in doubtful], [])
    rows, known, columns = np.r_[trusted, doubtful], len(trusted), []
    with single_threaded_blas:
        if dataset.has_features:
            encoded = EncodedRows.of(dataset, rows, known)
            importance = _importance(encoded, outputs[trusted])
            content, by_column = encoded.as_content(importance**0.5), np.bincount(encoded.column, importance)
            leading = np.argsort(-by_column, kind="stable")[: _COLUMNS_TO_NAME * (encoded.content is None)]
            columns = [int(at) for at in leading if by_column[at] >= _LEAST_SHARE_TO_NAME * by_column.max() > 0]
        else:
            content = Content.of(None, [outputs[rows]])
        candidates, count = content.take(np.arange(known)), min(_SIMILAR_ROWS, known)

        def nearest(start: int) -> list[list[int]]:
            kernel = content.take(np.arange(start, min(start + _ROWS_AT_ONCE, len(rows)))).kernel(candidates)
            found = []
            for _ in range(count):
                found.append(kernel.argmax(axis=1))
                kernel[np.arange(len(kernel)), found[-1]] = -1
            return list(trusted[np.transpose(found)].tolist())

        parts = in_parallel(nearest, range(known, len(rows), _ROWS_AT_ONCE))
    return Likeness([one for part in parts for one in part], columns)


def _importance(encoded: EncodedRows, outputs: Floats) -> Floats:
    """Of each linear column, to trees that imitate the model."""
    points = encoded.linear[: min(encoded.known, _ROWS_FOR_IMPORTANCE)]
    if not points.shape[1]:
        return np.zeros(0)
    singles, columns = points.astype(np.float32), min(MOST_COLUMNS_TO_TRY, points.shape[1])
    state = np.random.RandomState(0)
    trees = (extra_tree(singles, outputs[: len(points)], None, 3, columns, state) for _ in range(_TREES))
    return np.asarray(np.mean([tree.compute_feature_importances() for tree in trees], axis=0))
