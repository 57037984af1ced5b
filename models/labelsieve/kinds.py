"""Telling what kind of label a column holds. Whole numbers may be amounts, grades, or the codes of classes."""

from collections.abc import Callable
from typing import Literal, NamedTuple, get_args

import numpy as np
from scipy.stats import rankdata

from labelsieve.api.options import AskedKind
from labelsieve.api.results import Detection
from labelsieve.arrays import Floats, Indexes
from labelsieve.errors import InputError

Kind = Literal["numbers", "grades", "classes", "tags"]

_MOST_CODES, _FEWEST_ROWS_A_CODE = 1000, 4
_MOST_GRADES = 12
_ROWS_TO_TRY, _FEWEST_ROWS_TO_TRY = 1500, 20
_LEAD_OF_AN_ORDER, _LEAST_AGREEMENT = 0.1, 0.15


class Choice(NamedTuple):
    """How labels are taken, and why. It `is_a_guess` where the other kind could be meant."""

    kind: Kind
    reason: str
    is_a_guess: bool = True


def check_asked_kind(kind: str) -> None:
    if kind not in get_args(AskedKind):
        raise InputError("kind is not usable; choose auto, numbers or classes.")


def kind_of_numbers(labels: Floats, as_classes: Callable[[Indexes], Detection]) -> Choice:
    """`as_classes` judges those rows' labels as classes, and leaves the others out.

    A classifier misses an ordered label by a step or two, and a code by any amount. So its correlation with the labels
    is well above its agreement with them (Cohen's kappa) only if they are ordered.
    """
    rows = np.flatnonzero(~np.isnan(labels))
    values, counts = np.unique(labels[rows], return_counts=True)
    if (values % 1).any() or np.abs(values).max(initial=0) >= 2**53:
        return Choice("numbers", "they are not whole numbers", is_a_guess=False)
    if len(values) <= 2:
        return Choice("classes", "there are only two values")
    has_thin_tail = len(values) > 20 and (counts <= 2).mean() > 0.15 and np.ptp(values) >= len(values)
    if (
        len(values) > min(_MOST_CODES, len(rows) / _FEWEST_ROWS_A_CODE)
        or has_thin_tail
        or len(rows) < _FEWEST_ROWS_TO_TRY
    ):
        return Choice("numbers", "few rows share each value")

    rows = np.sort(np.random.default_rng(0).permutation(rows)[: max(_ROWS_TO_TRY, 10 * len(values))])
    rows = rows[np.isin(labels[rows], values[counts > 2])]
    result = as_classes(rows)
    rows = rows[~np.isnan(result.score[rows]) & ~result.flagged[rows]]
    given, predicted = labels[rows], result.suggested[rows].astype(float)
    by_chance = sum(np.mean(given == value) * np.mean(predicted == value) for value in values)
    kappa = (np.mean(given == predicted) - by_chance) / max(1 - by_chance, 1e-9)
    correlation = np.corrcoef(rankdata(given), rankdata(predicted))[0, 1] if np.ptp(predicted) and np.ptp(given) else 0
    # Among many values, the few misses of a good classifier show it.
    lead = _LEAD_OF_AN_ORDER if len(values) <= _MOST_GRADES else min(_LEAD_OF_AN_ORDER, 0.6 * (1 - kappa))
    if correlation > kappa + lead + 1 / np.sqrt(len(rows)) * (kappa < _LEAST_AGREEMENT):
        return Choice("grades" if len(values) <= _MOST_GRADES else "numbers", "like rows have near values")
    if kappa > _LEAST_AGREEMENT:
        return Choice("classes", "like rows have the same value, or an unrelated one")
    if len(values) <= _MOST_GRADES:
        return Choice("classes", "there are few values, and nothing shows an order in them")
    return Choice("numbers", "there are many values")


def only_rows(labels: Floats, rows: Indexes) -> Floats:
    """The others become missing, and so are skipped."""
    kept = np.full(len(labels), np.nan)
    kept[rows] = labels[rows]
    return kept
