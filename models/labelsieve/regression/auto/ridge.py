"""Out-of-fold ridge regression, on the features or on a kernel of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

from labelsieve.arrays import Floats, Indexes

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
    members = [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
    blocks = [np.column_stack([columns[rows], np.full(len(rows), _INTERCEPT)]) for rows in members]
    weighted = [block * np.sqrt(weights[rows, None]) for block, rows in zip(blocks, members, strict=True)]
    grams = [block.T @ block for block in weighted]
    moments = [block.T @ (labels * weights)[rows] for block, rows in zip(blocks, members, strict=True)]

    predictions, factors = np.empty((len(labels), len(penalties))), {}
    for fold, rows in enumerate(members):
        gram, moment = (np.sum(parts[:fold] + parts[fold + 1 :], axis=0) for parts in (grams, moments))
        rounding = 1e-13 * np.trace(gram)  # keeps the matrix positive definite
        for choice, penalty in enumerate(penalties):
            factor = cholesky(gram + (penalty + rounding) * np.eye(len(gram)), lower=True, check_finite=False)
            predictions[rows, choice] = blocks[fold] @ cho_solve((factor, True), moment, check_finite=False)
            factors[fold, choice] = factor

    errors = weights @ np.abs(predictions - labels[:, None]) / weights.sum()
    best, leverage = int(errors.argmin()), np.empty(len(labels))
    for fold, rows in enumerate(members):
        leverage[rows] = (
            solve_triangular(factors[fold, best], blocks[fold].T, lower=True, check_finite=False) ** 2
        ).sum(0)
    return Fit(predictions[:, best], errors[best] * np.sqrt(leverage / (1 + np.median(leverage))))


def kernel_columns(points: Floats, landmarks: Indexes, sharpness: float) -> Floats:
    """Columns whose inner products approximate a Gaussian kernel (Nyström's method)."""
    lengths = np.einsum("ij,ij->i", points, points)
    distances = np.maximum(lengths[:, None] + lengths[landmarks] - 2 * points @ points[landmarks].T, 0)
    among_landmarks = distances[landmarks]
    typical = np.median(among_landmarks) or among_landmarks.mean() or 1.0
    kernel = np.exp(distances * (-sharpness / typical))
    values, vectors = np.linalg.eigh(kernel[landmarks])
    usable = values > 1e-10 * values.max()
    return np.asarray(kernel @ (vectors[:, usable] / np.sqrt(values[usable])))
