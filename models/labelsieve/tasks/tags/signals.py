"""What a row's features and its other tags say of each tag, without looking at that tag itself."""

import numpy as np
from scipy.special import logit

from labelsieve.arrays import Array, Floats, Mask

# The first this many signals can only speak for a tag. Free to do otherwise, they would learn the errors too.
NON_NEGATIVE_WEIGHTS = 7
_PSEUDOCOUNT = 0.3
# Shrinkage of the residuals' covariance: a share of its diagonal, and a count of rows.
_SHRINKAGE, _PRIOR_ROWS = 0.02, 2
_SCORE_SCALE = 0.1


class TagSignals:
    """`scores` predict each tag from the features. What is usual among the tags is learnt from `cleaned`."""

    def __init__(self, scores: Floats, given: Mask, cleaned: Mask) -> None:
        rows, tags = given.shape
        self._scores, self._given = scores, given
        covariance = (cleaned - scores).T @ (cleaned - scores)
        precision = np.linalg.inv(covariance + np.diag(_SHRINKAGE * covariance.diagonal() + _PRIOR_ROWS))
        self._on_other_residuals = precision / precision.diagonal()

        # A set's key is the sum of its tags' keys, so a tag is added or taken away in one step.
        self._tag_keys = np.random.default_rng(0).integers(2**63, size=tags, dtype=np.uint64)
        self._own_keys = cleaned.astype(np.uint64) @ self._tag_keys
        self._keys, self._counts = np.unique(self._own_keys, return_counts=True)
        self._sizes = np.bincount(cleaned.sum(axis=1), minlength=tags + 2) + 0.5
        self._base_rates = logit((given.sum(axis=0) + 0.5) / (rows + 1))
        self._means, self._deviations = scores.mean(axis=0), scores.std(axis=0) + 1e-3

    def of_rows(self, rows: slice) -> Array:
        """A line for each row and tag."""
        scores, given = self._scores[rows], self._given[rows]
        with_other_tags = given - (given - scores) @ self._on_other_residuals
        own = given.astype(np.uint64) * self._tag_keys
        without = own.sum(axis=1, keepdims=True) - own
        absent, present = (self._others_with(keys, rows) for keys in (without, without + self._tag_keys))
        other_tags = given.sum(axis=1, keepdims=True) - given
        signals = np.broadcast_arrays(
            *(scores, with_other_tags, _as_log_odds(scores), _as_log_odds(with_other_tags)),
            np.log((present + _PSEUDOCOUNT) / (absent + _PSEUDOCOUNT)),
            (present - absent) / (present + absent + 1),
            np.log(self._sizes[other_tags + 1] / self._sizes[other_tags]),
            # The weights of the rest may be negative.
            *(np.log1p(other_tags), self._base_rates, (scores - self._means) / self._deviations),
        )
        return np.reshape(signals, (len(signals), -1)).T

    def _others_with(self, keys: Array, rows: slice) -> Array:
        """How many other rows have exactly each set."""
        at = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.asarray(self._counts[at] * (self._keys[at] == keys) - (keys == self._own_keys[rows, None]))


def _as_log_odds(scores: Floats) -> Floats:
    """Like the logit, but defined beyond 0 and 1, where a ridge's scores also lie."""
    return np.asarray(np.arcsinh(scores / _SCORE_SCALE) - np.arcsinh((1 - scores) / _SCORE_SCALE))
