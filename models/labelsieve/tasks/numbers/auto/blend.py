"""Several models' predictions as one forecast."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from labelsieve.arrays import Floats, Mask
from labelsieve.tasks.numbers.auto.forecast import Forecast


@dataclass(frozen=True)
class Fit:
    """`uncertainty` is the prediction's own standard error. It is large for a row far from the trusted ones."""

    predictions: Floats
    uncertainty: Floats | float = 0.0


def shares_in_blend(predictions: Floats, labels: Floats, weights: Floats) -> Floats:
    """The non-negative mix of least absolute error: each model's share, and then an intercept."""
    columns = np.column_stack([predictions, np.ones(len(labels)), -np.ones(len(labels))])
    centre = np.median(predictions, axis=1)
    for _ in range(5):
        root = np.sqrt(irls_weights(labels - centre, weights))
        shares = nnls(columns * root[:, None], labels * root, maxiter=1000)[0]
        centre = columns @ shares
    return np.asarray(np.r_[shares[:-2], shares[-2] - shares[-1]])


def centre_of(shares: Floats, predictions: Floats) -> Floats:
    return np.asarray(shares[:-1] @ predictions + shares[-1])


def blended(members: list[Fit], shares: Floats, labels: Floats, is_outlying: Mask) -> Forecast:
    """The mix, and how far its members differ from it, with their own errors."""
    predictions = np.array([member.predictions for member in members])
    centre = centre_of(shares, predictions)
    variances = [(member.predictions - centre) ** 2 + (2 * member.uncertainty) ** 2 for member in members]
    disagreement = np.sqrt((shares[:-1] + 1e-3) @ np.array(variances))
    centre = with_outliers_spared(centre, predictions, labels, is_outlying)
    return Forecast(centre, [np.minimum(disagreement, np.where(is_outlying, np.maximum(1, np.abs(centre)), np.inf))])


def with_outliers_spared(centre: Floats, predictions: Floats, labels: Floats, is_outlying: Mask) -> Floats:
    """`predictions` are by member: the first is the line, and the last is the boosted trees.

    An outlying feature is either true, and the line reaches its label, or a mistake, and the trees do. The forecast
    that is nearest to the label then counts.
    """
    choices = np.array([centre, predictions[0], predictions[-1]])
    return np.where(is_outlying, np.abs(choices - labels).argmin(axis=0).choose(choices), centre)


def irls_weights(residuals: Floats, weights: Floats) -> Floats:
    """A step of iteratively reweighted least squares, towards least absolute error."""
    sizes = np.abs(residuals)
    emphasis = weights / np.maximum(sizes, np.median(sizes[weights > 0]) + 1e-9)
    return np.asarray(emphasis * (weights.sum() / emphasis.sum()))
