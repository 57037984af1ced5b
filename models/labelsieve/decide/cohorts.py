"""Rows that have a rate of errors of their own: those of one source, or those that are new beside a reference."""

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask

# The whole set's rate counts as this many rows of a cohort.
_PRIOR_ROWS = 20
# Rates below this are not told apart, so two odd rows of a clean set cannot raise each other.
_RATE_FLOOR = 0.01


def with_own_rates(probability: Floats, cohorts: Indexes | None) -> Floats:
    """The EM of Saerens, Latinne and Decaestecker (2002) for new priors. A row does not count towards its own."""
    if cohorts is None:
        return probability
    overall, others, adjusted = probability.mean(), np.bincount(cohorts)[cohorts] - 1, probability
    for _ in range(20):
        rate = (np.bincount(cohorts, adjusted)[cohorts] - adjusted + _PRIOR_ROWS * overall) / (others + _PRIOR_ROWS)
        raised = probability * _odds(np.minimum(rate, 0.6)) / _odds(min(overall, 0.6))
        adjusted = raised / (raised + 1 - probability)
    return adjusted


def _odds(rate: Floats | float) -> Floats:
    return np.asarray((rate + _RATE_FLOOR) / (1 - rate))


def in_odd_cohorts(differs: Mask, cohorts: Indexes | None) -> Mask:
    """The rows whose cohort differs from the predictions far more often than the others do."""
    if cohorts is None:
        return np.zeros(len(differs), dtype=bool)
    sizes, counts = np.bincount(cohorts), np.bincount(cohorts, differs)
    elsewhere = (counts.sum() - counts + 1) / (sizes.sum() - sizes + 1)
    return np.asarray(counts / (sizes + 5) > 2 * elsewhere + 0.15)[cohorts]
