"""Out-of-fold ridge regression, on the features or on a kernel of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from labelsieve.arrays import Floats, Indexes, squared_lengths
from labelsieve.threads import in_parallel

LINEAR_PENALTIES = (1e-6, 1e-2, 3, 100, 1000)
KERNEL_PENALTIES = (1e-6, 1e-3, 0.03, 1)
# A large constant column is an intercept that the penalty hardly touches.
_INTERCEPT = 30.0


@dataclass(frozen=True)
class Fit:
    """`uncertainty` is the prediction's own standard error. It is large for a row far from the trusted ones."""

    predictions: Floats
    uncertainty: Floats | float = 0.0


def ridge(columns: Floats, labels: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]) -> Fit:
    """Each row's prediction from the other folds, at the penalty with the least absolute error."""
    trials, leverage_at = _out_of_fold(columns, labels[:, None], weights, folds, penalties)
    errors = np.abs(trials[:, :, 0] - labels) @ weights / weights.sum()
    best = int(errors.argmin())
    leverage = leverage_at(best)
    return Fit(trials[best, :, 0], errors[best] * np.sqrt(leverage / (1 + np.median(leverage))))


def ridge_scores(
    columns: Floats, targets: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]
) -> tuple[Floats, float]:
    """The same for several targets at once, and the penalty: the one that correlates best, whatever the scale."""
    trials, _ = _out_of_fold(columns, targets, weights, folds, penalties)
    centred = (targets - np.average(targets, axis=0, weights=weights)) * weights[:, None]

    def correlation(trial: Floats) -> float:
        spread = weights @ squared_lengths(trial - np.average(trial, axis=0, weights=weights))
        return float(np.vdot(trial, centred) / np.sqrt(spread + 1e-300))

    best = int(np.argmax(list(map(correlation, trials))))
    return trials[best].copy(), penalties[best]


def _out_of_fold(
    columns: Floats, targets: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]
) -> tuple[Floats, Callable[[int], Floats]]:
    """Predictions by penalty, row and target, and a function from a penalty's position to the rows' leverage."""
    members = [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
    blocks = [np.column_stack([columns[rows], np.full(len(rows), _INTERCEPT)]) for rows in members]

    def sums_of(fold: int) -> tuple[Floats, Floats]:
        root = np.sqrt(weights[members[fold], None])
        weighted = blocks[fold] * root
        return weighted.T @ weighted, weighted.T @ (targets[members[fold]] * root)

    grams, moments = zip(*in_parallel(sums_of, range(len(members))), strict=True)
    trials = np.empty((len(penalties), *targets.shape))

    def fit(fold: int) -> list[Floats]:
        gram, moment = (np.sum(parts[:fold] + parts[fold + 1 :], axis=0) for parts in (grams, moments))
        rounding = 1e-13 * np.trace(gram)  # keeps the matrix positive definite
        factors = [np.linalg.cholesky(gram + (penalty + rounding) * np.eye(len(gram))) for penalty in penalties]
        for trial, factor in zip(trials, factors, strict=True):
            trial[members[fold]] = blocks[fold] @ cho_solve((factor.T, False), moment, check_finite=False)
        return factors

    factors_by_fold = in_parallel(fit, range(len(members)))

    def leverage_at(choice: int) -> Floats:
        leverage = np.empty(len(targets))
        for rows, block, factors in zip(members, blocks, factors_by_fold, strict=True):
            leverage[rows] = (solve_triangular(factors[choice], block.T, lower=True, check_finite=False) ** 2).sum(
                axis=0
            )
        return leverage

    return trials, leverage_at


def kernel_columns(points: Floats, landmarks: Indexes, sharpness: float) -> Floats:
    """Columns whose inner products approximate a Gaussian kernel (Nyström's method)."""
    lengths = squared_lengths(points)
    distances = points @ (-2 * points[landmarks].T)  # from here on in place: this is the largest array of all
    distances += lengths[:, None]
    distances += lengths[landmarks]
    among_landmarks = np.maximum(distances, 0, out=distances)[landmarks]
    typical = np.median(among_landmarks) or among_landmarks.mean() or 1.0
    kernel = np.exp(np.multiply(distances, -sharpness / typical, out=distances), out=distances)
    values, vectors = np.linalg.eigh(kernel[landmarks])
    usable = values > 1e-10 * values.max()
    return np.asarray(kernel @ (vectors[:, usable] / np.sqrt(values[usable])))
