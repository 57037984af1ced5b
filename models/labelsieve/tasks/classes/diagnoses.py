"""Why predictions and labels may differ without the labels being wrong, as warnings."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from labelsieve.api.declaration import name_of
from labelsieve.api.results import ClassValue, Notice
from labelsieve.arrays import Mask
from labelsieve.tasks.classes.verdicts import Verdicts

# A share of differing rows that a reader would want explained.
_NOTABLE_ERROR_RATE = 0.1
_FEWEST_MISSES = 20
_LEAST_RECALL = 0.2

AT_CHANCE = Notice(
    "weak_model", "The predictions agree with the labels no more than chance would, so no label can be judged by them."
)
_WEAK = Notice(
    "weak_model",
    "Many labels that are not flagged differ from their predictions, in ways that chance or the model's own mistakes "
    "could explain. The likeliest errors among them are marked doubtful.",
)
_SWAPPED = Notice(
    "class_order",
    "Some classes agree far better with each other's probability column than with their own. Check that classes is "
    "in the order of the columns; rows of those classes are not flagged.",
)
_GRADES = Notice(
    "ordered_classes",
    "The classes look like ordered grades, so a label is not flagged for being one step off. Judge them as numeric "
    "labels instead, with FilterRegression or `labelsieve filter`.",
)
_UNRECOGNISED = Notice(
    "unrecognised_class",
    "The model seldom or never predicts some classes, which is usual for rare ones; their rows are not flagged.",
)


def excused(verdicts: Verdicts, classes: list[ClassValue], is_likely_wrong: Mask) -> tuple[Mask, Notice | None]:
    """The rows whose predictions are no evidence against them, and why."""
    if (swapped := _swapped_classes(verdicts)).any():
        return swapped[verdicts.given], _SWAPPED
    if _is_at_chance(verdicts):
        return np.ones(len(verdicts.given), dtype=bool), AT_CHANCE
    one_step_off = _one_grade_off(verdicts, classes, is_likely_wrong)
    return one_step_off, _GRADES if one_step_off.any() else None


def blind_spots(verdicts: Verdicts, flagged: Mask) -> list[Notice]:
    flags = np.bincount(verdicts.given.compress(flagged), minlength=verdicts.class_count)
    is_unrecognised = (verdicts.misses > (1 - _LEAST_RECALL) * verdicts.sizes) & (flags == 0)
    is_weak = verdicts.error_rate(np.where(flagged, 0.0, 1.0)) > _NOTABLE_ERROR_RATE
    return [notice for notice, is_found in ((_WEAK, is_weak), (_UNRECOGNISED, is_unrecognised.any())) if is_found]


def _swapped_classes(verdicts: Verdicts) -> Mask:
    """The classes that another order of the columns would suit far better."""
    counts = verdicts.confusion()
    classes, best_columns = linear_sum_assignment(counts + 0.5 * np.eye(len(counts)), maximize=True)
    own, best = counts.diagonal(), counts[classes, best_columns]
    is_better = (best > 2 * own) & (best - own > 3 * np.sqrt(best + own)) & (best > counts.sum(axis=1) / 2)
    return np.asarray(is_better & is_better[best_columns])


def _is_at_chance(verdicts: Verdicts) -> bool:
    """By the correlation of the probabilities with the one-hot labels, with room for luck in a small set.

    Unlike accuracy, that sees a rare class which is told apart well and yet is never the likeliest.
    """
    rows, shares = len(verdicts.given), verdicts.sizes / len(verdicts.given)
    variance = float(shares @ (verdicts.mean_squares - verdicts.means**2))
    gain = verdicts.own.mean() - shares @ verdicts.means
    return bool(shares.max() < 1 and gain <= np.sqrt(max(variance, 1e-12)) * np.clip(3 / np.sqrt(rows), 0.05, 0.3))


def _one_grade_off(verdicts: Verdicts, classes: list[ClassValue], is_likely_wrong: Mask) -> Mask:
    """Numbered classes are grades if the model often misses by one step, both ways, and seldom by more."""
    no_rows = np.zeros(len(verdicts.given), dtype=bool)
    try:
        grade = np.argsort(np.argsort([float(name_of(value)) for value in classes]))
    except ValueError:
        return no_rows
    steps = grade[verdicts.predicted] - grade[verdicts.given]
    misses = steps[verdicts.differs & ~is_likely_wrong]
    if len(misses) < max(_FEWEST_MISSES, _NOTABLE_ERROR_RATE * len(steps)):
        return no_rows
    far_by_chance = 1 - 2 / len(classes)
    are_grades = np.mean(abs(misses) > 1) < far_by_chance / 3 and 0.25 < np.mean(misses > 0) < 0.75
    return np.asarray(abs(steps) == 1) if are_grades else no_rows
