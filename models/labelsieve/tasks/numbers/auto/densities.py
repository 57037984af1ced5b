"""The densities of which the mixture is made. All are on the warped scale."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from labelsieve.arrays import Floats

FREEDOM = 7
_TILT_BINS = 48
_TILT_PRIOR_ROWS = 2.0


def student(residuals: Floats, scale: Floats | float, freedom: float = FREEDOM) -> Floats:
    height = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(freedom * math.pi)
    return np.asarray(height / scale * (1 + (residuals / scale) ** 2 / freedom) ** (-(freedom + 1) / 2))


@dataclass(frozen=True)
class Marginal:
    """The density of the trusted labels, whatever their features."""

    grid: Floats
    heights: Floats

    @classmethod
    def of(cls, labels: Floats, weights: Floats, bandwidth: float) -> "Marginal":
        low, high = np.quantile(labels, [0.001, 0.999], weights=weights + 1e-30, method="inverted_cdf")
        edges = np.linspace(low - 4 * bandwidth, high + 4 * bandwidth, 513)
        width = edges[1] - edges[0]
        heights = np.histogram(labels, edges, weights=weights)[0] / (weights.sum() * width + 1e-300)
        return cls(edges[:-1] + width / 2, gaussian_filter1d(heights, bandwidth / width, mode="constant"))

    def at(self, values: Floats) -> Floats:
        return np.asarray(np.interp(values, self.grid, self.heights, left=0, right=0))


@dataclass(frozen=True)
class Tilt:
    """Bends each row's bell curve so that together they give the labels' own histogram.

    That teaches the curves the bounds, gaps and modes of the labels: a rating of 8 out of 7 is near 7 and yet wrong.
    """

    edges: Floats
    gains: Floats
    totals: Floats | float = 1.0

    @classmethod
    def flat(cls, labels: Floats, step: float) -> "Tilt":
        low, high = np.quantile(labels, [0.005, 0.995])
        edges = np.linspace(low, high, _TILT_BINS)
        if step > (high - low) / _TILT_BINS / 4:  # coarse labels: put the edges between the values
            values = np.unique(labels)
            above = np.unique(np.clip(np.searchsorted(values, edges), 1, len(values) - 1))
            edges = (values[above] + values[above - 1]) / 2
        return cls(edges, np.ones(len(edges) + 1))

    def refitted(self, labels: Floats, centre: Floats, scale: Floats, weights: Floats) -> "Tilt":
        """A few steps of iterative proportional fitting."""
        z = (self.edges - centre[:, None]) / scale[:, None]
        squares = z * z + 4
        below = 0.5 + z * (squares + 2) / (2 * squares * np.sqrt(squares))  # Student's t with 4 degrees of freedom
        masses = np.maximum(np.diff(below, axis=1, prepend=0, append=1), 0)
        observed, gains = np.bincount(np.searchsorted(self.edges, labels), weights, len(self.gains)), self.gains
        for _ in range(3):
            gains = (observed + _TILT_PRIOR_ROWS) / ((weights / (masses @ gains)) @ masses + _TILT_PRIOR_ROWS)
        return Tilt(self.edges, gains, masses @ gains)


@dataclass(frozen=True)
class Bell:
    """Each row's honest density: a tilted Student-t around its forecast."""

    centre: Floats
    scale: Floats
    tilt: Tilt

    def at(self, values: Floats) -> Floats:
        bend = self.tilt.gains[np.searchsorted(self.tilt.edges, values)] / self.tilt.totals
        return np.asarray(student(values - self.centre, self.scale) * bend)
