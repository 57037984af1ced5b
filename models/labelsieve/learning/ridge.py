"""Out-of-fold ridge regression, on the features or on a kernel of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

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


@dataclass(frozen=True, kw_only=True)
class RidgeFit(Fit):
    # For stacking: all rows' predictions by nested cross-validation, none of which has seen the given fold's labels.
    without_fold: Callable[[int], Floats]


def ridge(columns: Floats, labels: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]) -> RidgeFit:
    """Each row's prediction from the other folds, at the penalty with the least absolute error."""
    solved = _OutOfFold(columns, labels[:, None], weights, folds, penalties)
    errors = np.abs(solved.trials[:, :, 0] - labels) @ weights / weights.sum()
    best = int(errors.argmin())
    leverage = solved.leverage(best)
    return RidgeFit(
        solved.trials[best, :, 0],
        errors[best] * np.sqrt(leverage / (1 + np.median(leverage))),
        without_fold=lambda fold: solved.nested(best, fold)[:, 0],
    )


def ridge_scores(
    columns: Floats, targets: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]
) -> tuple[Floats, float]:
    """The same for several targets at once, and the penalty: the one that correlates best, whatever the scale."""
    trials = _OutOfFold(columns, targets, weights, folds, penalties).trials
    centred = (targets - np.average(targets, axis=0, weights=weights)) * weights[:, None]

    def correlation(trial: Floats) -> float:
        spread = weights @ squared_lengths(trial - np.average(trial, axis=0, weights=weights))
        return float(np.vdot(trial, centred) / np.sqrt(spread + 1e-300))

    best = int(np.argmax(list(map(correlation, trials))))
    return trials[best].copy(), penalties[best]


class _OutOfFold:
    """`trials` has the predictions by penalty, row and target. A `choice` is a penalty's position."""

    def __init__(
        self, columns: Floats, targets: Floats, weights: Floats, folds: Indexes, penalties: Sequence[float]
    ) -> None:
        self._members = members = [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
        self._blocks = blocks = [with_intercept(columns[rows]) for rows in members]
        self._penalties, self.trials = penalties, np.empty((len(penalties), *targets.shape))

        def sums_of(fold: int) -> tuple[Floats, Floats]:
            root = np.sqrt(weights[members[fold], None])
            weighted = blocks[fold] * root
            return weighted.T @ weighted, weighted.T @ (targets[members[fold]] * root)

        def fit(fold: int) -> list[Floats]:
            factors, self.trials[:, members[fold]] = self._predicted(fold, fold, penalties)
            return factors

        self._sums = in_parallel(sums_of, range(len(members)))
        self._factors = in_parallel(fit, range(len(members)))

    def leverage(self, choice: int) -> Floats:
        leverage = np.empty(self.trials.shape[1])
        for rows, block, factors in zip(self._members, self._blocks, self._factors, strict=True):
            whitened = solve_triangular(factors[choice], block.T, lower=True, check_finite=False)
            leverage[rows] = (whitened**2).sum(axis=0)
        return leverage

    def nested(self, choice: int, outer: int) -> Floats:
        predictions: Floats = self.trials[choice].copy()
        for fold, rows in enumerate(self._members):
            if fold != outer and len(self._members) > 2:
                predictions[rows] = self._predicted(fold, outer, [self._penalties[choice]])[1][0]
        return predictions

    def _predicted(self, fold: int, outer: int, penalties: Sequence[float]) -> tuple[list[Floats], list[Floats]]:
        """For each penalty, the Cholesky factor and the fold's predictions, from the rows of neither fold."""
        first, *others = (sums for at, sums in enumerate(self._sums) if at not in (fold, outer))
        gram, moment = (one.copy() for one in first)
        for more_gram, more_moment in others:
            gram += more_gram
            moment += more_moment
        diagonal, rounding, factors = gram.diagonal().copy(), 1e-13 * np.trace(gram), []
        for penalty in penalties:
            np.fill_diagonal(gram, diagonal + (penalty + rounding))  # the rounding keeps it positive definite
            factors.append(cholesky(gram.T, check_finite=False).T)
        return factors, [self._blocks[fold] @ cho_solve((one.T, False), moment, check_finite=False) for one in factors]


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


def plain_ridge(columns: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The coefficients and the fitted values, from all rows and with a penalty of 1."""
    coefficients = np.linalg.solve(columns.T @ columns + np.eye(columns.shape[1]), columns.T @ targets)
    return np.asarray(coefficients), columns @ coefficients


def with_intercept(columns: Floats) -> Floats:
    return np.column_stack([columns, np.full(len(columns), _INTERCEPT)])
