"""The densities of which the mixture is made."""

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from labelsieve.arrays import Floats

_TILT_BINS = 48
_TILT_PRIOR_ROWS = 2.0


def student(residuals: Floats, scale: Floats | float, freedom: float) -> Floats:
    height = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(freedom * math.pi)
    return np.asarray(height / scale * (1 + (residuals / scale) ** 2 / freedom) ** (-(freedom + 1) / 2))


def marginal(labels: Floats, weights: Floats, bandwidth: float) -> Floats:
    """At each label, the density of the weighted labels, whatever their features."""
    low, high = np.quantile(labels, [0.001, 0.999], weights=weights + 1e-30, method="inverted_cdf")
    edges = np.linspace(low - 4 * bandwidth, high + 4 * bandwidth, 513)
    width = edges[1] - edges[0]
    heights = np.histogram(labels, edges, weights=weights)[0] / (weights.sum() * width + 1e-300)
    smooth = gaussian_filter1d(heights, bandwidth / width, mode="constant")
    return np.asarray(np.interp(labels, edges[:-1] + width / 2, smooth, left=0, right=0))


class Tilt:
    """Bends each row's bell curve so that together they give the labels' own histogram.

    That teaches the curves the bounds, gaps and modes of the labels: a rating of 8 out of 7 is near 7 and yet wrong.
    """

    def __init__(self, labels: Floats, step: float) -> None:
        low, high = np.quantile(labels, [0.005, 0.995])
        edges = np.linspace(low, high, _TILT_BINS)
        if step > (high - low) / _TILT_BINS / 4:  # coarse labels: put the edges between the values
            values = np.unique(labels)
            above = np.unique(np.clip(np.searchsorted(values, edges), 1, len(values) - 1))
            edges = (values[above] + values[above - 1]) / 2
        self._edges = edges
        self._bins = np.searchsorted(edges, labels)
        self._gains = np.ones(len(edges) + 1)

    def factors(self, centre: Floats, scale: Floats, weights: Floats) -> Floats:
        z = (self._edges - centre[:, None]) / scale[:, None]
        squares = z * z + 4
        below = 0.5 + z * (squares + 2) / (2 * squares * np.sqrt(squares))  # Student's t with 4 degrees of freedom
        masses = np.maximum(np.diff(below, axis=1, prepend=0, append=1), 0)
        observed = np.bincount(self._bins, weights, len(self._gains))
        for _ in range(3):
            expected = (weights / (masses @ self._gains)) @ masses
            self._gains = (observed + _TILT_PRIOR_ROWS) / (expected + _TILT_PRIOR_ROWS)
        return np.asarray(self._gains[self._bins] / (masses @ self._gains))
