"""Columns whose inner products approximate a Gaussian kernel (Williams and Seeger, 2001)."""

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from labelsieve.arrays import Array, squared_lengths

# In units of the floats' own precision.
_LEAST_PIVOT = 300


class Nystrom:
    """It works in the precision of the `landmarks`, and leaves out those that the others span already.

    Each column is multiplied by its `stretch` first.
    """

    def __init__(self, landmarks: Array, sharpness: float, stretch: Array | float = 1.0) -> None:
        self._stretch, self._precision = stretch, landmarks.dtype
        self._landmarks = landmarks = self._stretched(landmarks)
        squares = self._squared_distances(landmarks)
        self._rate = -sharpness / float(np.median(squares[:: 1 + len(squares) // 250]) or squares.mean() or 1.0)
        pivoted_cholesky, invert = get_lapack_funcs(("pstrf", "trtri"), [squares])
        least = max(1e-8, _LEAST_PIVOT * np.finfo(squares.dtype).eps)
        factor, pivots, rank, _ = pivoted_cholesky(np.exp(self._rate * squares).T, tol=least, overwrite_a=True)
        self._landmarks, self._whitening = landmarks[pivots[:rank] - 1], invert(factor[:rank, :rank])[0]

    def columns(self, points: Array) -> Array:
        kernel = self._squared_distances(self._stretched(points))
        np.exp(np.multiply(kernel, self._rate, out=kernel), out=kernel)  # in place: this is the largest array of all
        multiply = get_blas_funcs("trmm", [kernel])
        return np.asarray(multiply(1, self._whitening, kernel.T, trans_a=True, overwrite_b=True).T)

    def _stretched(self, points: Array) -> Array:
        return np.asarray(np.multiply(points, self._stretch, dtype=self._precision))

    def _squared_distances(self, points: Array) -> Array:
        squares = points @ (-2 * self._landmarks.T)
        squares += squared_lengths(points)[:, None]
        squares += squared_lengths(self._landmarks)
        return np.asarray(np.maximum(squares, 0, out=squares))
