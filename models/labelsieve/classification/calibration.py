"""Class scores as probabilities of the given labels."""

import numpy as np
from scipy.special import logsumexp, softmax

from labelsieve.arrays import Floats, Indexes

_SHARPNESSES = np.geomspace(1, 60, 25)
_RANDOM_SHARES = np.r_[0.001, np.linspace(0.01, 0.9, 60)]
# The log-likelihood that random labels must add before they are believed in.
_EVIDENCE_FOR_RANDOM_LABELS = 3.0
_MOST_ROWS_TO_FIT = 20_000


def calibrated(scores: Floats, given: Indexes) -> Floats:
    """A softmax at the sharpness that fits best, mixed with the share of random labels that fits best.

    A weak model gets a blunt softmax. A strong one on noisy labels gets a sharp one, which levels off at the noise.
    """
    rows = np.arange(0, len(given), -(-len(given) // _MOST_ROWS_TO_FIT))
    own_scores, class_count = scores[rows, given[rows]], scores.shape[1]
    fits = np.empty((len(_SHARPNESSES), len(_RANDOM_SHARES)))
    for position, sharpness in enumerate(_SHARPNESSES):
        own = np.exp(sharpness * own_scores - logsumexp(sharpness * scores[rows], axis=1))
        fits[position] = np.log(np.outer(own, 1 - _RANDOM_SHARES) + _RANDOM_SHARES / class_count).sum(axis=0)
    fits[:, 1:] -= _EVIDENCE_FOR_RANDOM_LABELS
    # Of the sharpnesses that fit about as well, the bluntest claims least.
    best = np.argmax(fits.max(axis=1) > fits.max() - 0.5)
    random_share = _RANDOM_SHARES[fits[best].argmax()]
    return np.asarray((1 - random_share) * softmax(_SHARPNESSES[best] * scores, axis=1) + random_share / class_count)
