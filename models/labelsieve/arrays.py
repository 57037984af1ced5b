"""Array types, and the small steps on arrays that several methods share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]


def spread(values: Array, judged: Mask, fill: Any) -> Array:
    """Puts the values of the judged rows back in the request's order, with `fill` in the skipped rows."""
    full = np.full(len(judged), fill, dtype=values.dtype)
    full[judged] = values
    return full


def highest(values: Floats, count: int, among: Mask) -> Mask:
    """Marks the `count` highest values among the given rows. Of equal values the earlier row comes first."""
    candidates = np.flatnonzero(among)
    marked = np.zeros(len(values), dtype=bool)
    marked[candidates[np.argsort(-values[candidates], kind="stable")[:count]]] = True
    return marked


def squared_lengths(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))
