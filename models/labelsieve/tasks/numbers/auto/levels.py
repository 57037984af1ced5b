"""Labels that come in separate levels, such as price points. Independent errors do not land on the same few values."""

import numpy as np
from scipy.ndimage import median

from labelsieve.arrays import Floats, Mask
from labelsieve.decide.cuts import LEAST_PROBABILITY
from labelsieve.tasks.numbers.auto.special_values import resolution_of

_ROWS_OF_A_LEVEL = 5


def with_levels_spared(probability: Floats, labels: Floats, is_explained: Mask) -> Floats:
    """One suspect level may be a default that was typed in. Several share that chance between them.

    A level stands apart from its neighbours, so rounding does not account for it. Neither does a slip: `is_explained`.
    """
    values, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    is_gap = np.diff(values, prepend=-np.inf, append=np.inf) > 1.5 * resolution_of(labels)
    is_level = (counts >= _ROWS_OF_A_LEVEL) & is_gap[:-1] & is_gap[1:]
    if is_level.sum() < 2:
        return probability
    is_level[is_level] = median(probability * ~is_explained, codes, np.flatnonzero(is_level)) > LEAST_PROBABILITY
    shared = probability / (probability + max(1, is_level.sum()) * (1 - probability))
    return np.where(is_level[codes] & ~is_explained, shared, probability)
