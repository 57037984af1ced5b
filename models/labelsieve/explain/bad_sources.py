"""A column of which one value looks like a bad source. As a feature, it would explain that source's errors away."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from labelsieve.api.results import Notice
from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.data.columns import Kind, column_name, kind_of, numbers_of
from labelsieve.data.dataset import Dataset
from labelsieve.learning.encoded import EncodedRows
from labelsieve.learning.ridge import plain_ridge, with_intercept
from labelsieve.phrases import quoted
from labelsieve.tasks.numbers.auto.spelling import slip_factor_near
from labelsieve.tasks.numbers.source_effects import MAD_TO_DEVIATION, Effect
from labelsieve.threads import single_threaded_blas

_NAMED_AS_A_SOURCE = re.compile(
    r"(?i)(?<![a-z])(annotat|label+er|rater|review|worker|coder|observer|operator|interviewer|judge|grader|source|site|"
    r"sensor|device|instrument|machine|vendor|batch|lab(?![a-z]))"
)
_MOST_ROWS, _MOST_LINEAR_COLUMNS, _MOST_CANDIDATES = 5000, 400, 30
_FEWEST_VALUES, _MOST_VALUES, _FEWEST_ROWS = 3, 64, 15
_ADVICE = "If it says who or what gave the labels, make it the source (--source), and they are judged by the others."


def bad_source_notices(dataset: Dataset[Any], labels: Array) -> list[Notice]:
    """`labels` are the judged rows' numbers, or their classes' positions."""
    step = 1 + len(labels) // _MOST_ROWS
    rows, labels = dataset.distinct_rows[::step], labels[::step]
    candidates = sorted(_candidates(dataset, rows), key=lambda one: not one[1])[:_MOST_CANDIDATES]
    if not candidates:
        return []
    encoded = EncodedRows.of(dataset, rows, len(rows), with_content=False)
    if encoded.linear.shape[1] > min(_MOST_LINEAR_COLUMNS, len(rows) / 3):
        return []
    for at, is_named, levels in candidates:
        others = with_intercept(encoded.linear[:, encoded.column != at])
        with single_threaded_blas:
            found = (_odd_factor if labels.dtype.kind == "f" else _odd_error_rate)(others, levels, labels, is_named)
        if found:
            assert dataset.features is not None
            value = dataset.features.column(at)[rows[(levels == found[0]).argmax()]].as_py()
            name, shown = column_name(dataset.features, at), quoted(value) if isinstance(value, str) else f"{value:g}"
            return [Notice("bad_source", f"Where {name!r} is {shown}, the labels {found[1]}. {_ADVICE}")]
    return []


def _candidates(dataset: Dataset[Any], rows: Indexes) -> Iterator[tuple[int, bool, Indexes]]:
    """Each one's position, whether its name suits, and its rows' levels. The rare values share the level -1."""
    for at, column in enumerate(dataset.features.columns if dataset.features else ()):
        is_named, kind = bool(_NAMED_AS_A_SOURCE.search(column_name(dataset.features, at))), kind_of(column)
        if kind is Kind.CATEGORY or (kind is Kind.NUMBER and is_named):
            values, levels, counts = np.unique(numbers_of(column)[rows, 0], return_inverse=True, return_counts=True)
            is_common = (counts >= _FEWEST_ROWS) & ~np.isnan(values)
            if _FEWEST_VALUES <= is_common.sum() <= _MOST_VALUES:
                yield at, is_named, np.where(is_common, np.cumsum(is_common) - 1, -1)[levels]


def _odd_factor(others: Floats, levels: Indexes, labels: Floats, is_named: bool) -> tuple[int, str] | None:
    """One level is far off on the logarithmic scale, and the rest agree."""
    used = (labels > 0) & (levels >= 0)
    if used.mean() < 0.5 or np.bincount(levels[used], minlength=levels.max() + 1).min() < _FEWEST_ROWS:
        return None
    logs, marks = np.log(labels[used]) - np.median(np.log(labels[used])), np.eye(levels.max() + 1)[levels[used]]
    coefficients, fitted = plain_ridge(np.hstack([others[used], 30 * marks]), logs)
    residuals, left = logs - fitted, logs - others[used] @ coefficients[: others.shape[1]]
    effects = np.array([np.median(left[mark > 0]) for mark in marks.T])
    effects -= np.median(effects[levels[used]])
    worst, deviation = int(np.abs(effects).argmax()), MAD_TO_DEVIATION * np.median(np.abs(residuals))
    stands_out = abs(effects[worst]) > max(3 * deviation, 4 * np.abs(np.delete(effects, worst)).max())
    factor = float(np.exp(np.clip(effects[worst], -50, 50)))
    return (worst, f"read {Effect(factor)}") if stands_out and (is_named or slip_factor_near(factor)) else None


def _odd_error_rate(others: Floats, levels: Indexes, given: Indexes, is_named: bool) -> tuple[int, str] | None:
    """One level's labels disagree with the other columns far more often, though its rows look like the rest."""
    used = levels >= 0
    if given.max() >= _MOST_VALUES:
        return None
    differs = plain_ridge(others, np.eye(given.max() + 1)[given])[1].argmax(axis=1) != given
    misses, sizes = np.bincount(levels[used], differs[used]), np.bincount(levels[used])
    rest = (misses.sum() - misses) / (sizes.sum() - sizes)
    surprise = (misses / sizes - rest) / np.sqrt((rest + 0.02) * (1.02 - rest) / sizes)
    worst = int(surprise.argmax())
    rate, is_its = misses[worst] / sizes[worst], (levels == worst).astype(np.float64)
    if surprise[worst] < 5 or rate < max(2.5 * rest[worst], rest[worst] + 0.15):
        return None
    explained = plain_ridge(others, is_its)[1].var() / is_its.var() - others.shape[1] / len(levels)
    if not is_named and explained > 0.03:
        return None
    return worst, f"disagree with the other columns in {rate:.0%} of the rows, and elsewhere in {rest[worst]:.0%}"
