"""How strong the odds against a label must be before it is flagged.

A prediction differs from its label either because the label is wrong or because the model is. A model errs on its
close calls, while wrong labels also turn up where it is sure. So the cut reads two things from the set:

- How often sure predictions differ from the labels. That is the noise; the less there is, the higher the odds must be.
- Whether a model with this many close calls would differ that often on right labels too. If so, the odds must be far
  higher, and next to nothing is flagged. Where many labels are plainly random, their count decides instead.

The constants were fitted once, over many models and kinds of noise; benchmarks/class_cut.py measures them on others.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit
from scipy.stats import rankdata

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.classification.verdicts import Verdicts

# A row's lead is the gap between its two highest probabilities, as a share of a large gap for its predicted class.
_CLOSE_LEAD, _SURE_LEAD = 0.25, 0.85
_SUREST_SHARE = 0.2
_CLASS_PRIOR_ROWS = 8
_SMALL_CLASS = 0.6  # as a share of the largest
_DECISIVE = 0.65
_HEAVY_NOISE = 0.2
_MANY_CLOSE_CALLS = 0.15
_STRICTEST = 5.0  # odds of 150 to 1


@dataclass(frozen=True)
class NeededOdds:
    """For each given class, the log odds to exceed, and how many sure predictions differ from its labels."""

    log_odds: Floats
    objections: Indexes
    is_model_weak: bool


def needed_odds(probabilities: Floats, verdicts: Verdicts, shares: Floats) -> NeededOdds:
    lead, standing = _leads(probabilities, verdicts.predicted)
    sure, close_calls = lead > _SURE_LEAD, float((lead < _CLOSE_LEAD).mean())
    # Errors can run one way, so each given class has its own noise, drawn towards the set's.
    objections = verdicts.confusion(verdicts.differs & sure).sum(axis=1)
    lift = (objections + _CLASS_PRIOR_ROWS) / (objections.sum() * shares + _CLASS_PRIOR_ROWS)
    for_noise = _for_noise(verdicts, (objections.sum() + 0.2) / (sure.sum() + 0.4), lift, close_calls)
    for_weakness = _for_weakness(verdicts, standing > 1 - _SUREST_SHARE, lift, lead < _CLOSE_LEAD, shares)

    differing, random_share = verdicts.differs.mean(), _random_share(probabilities, verdicts.given)
    if random_share > differing * max(0.3, 0.75 * differing):
        for_count = _odds_that_flag(np.full(len(shares), random_share), verdicts)
        # People's errors favour similar classes, so the random ones among them are only a part.
        for_count = for_count if random_share > 0.8 * differing else np.minimum(for_weakness, for_count)
        return NeededOdds(np.maximum(for_noise, for_count), objections, is_model_weak=False)
    is_weak = close_calls > _MANY_CLOSE_CALLS and shares @ (for_weakness - for_noise) > 0.5
    return NeededOdds(np.maximum(for_noise, for_weakness), objections, bool(is_weak))


def _for_noise(verdicts: Verdicts, noise: float, lift: Floats, close_calls: float) -> Floats:
    # A timid model never gives high odds, so no more is asked than half of what it usually gives.
    most = 0.5 * np.median(np.abs(verdicts.log_odds))
    against_a_wrong_label = np.clip(-0.5 * logit(np.minimum(noise * lift, 0.5)) - 0.7, 0, most)
    # Nearly half of the close calls are the model's mistakes. Under heavy noise even those are often wrong labels.
    mistakes = 0.45 * close_calls * np.maximum(0, 1 - (noise * lift / _HEAVY_NOISE) ** 2)
    wrong_labels = np.maximum(verdicts.differs.mean() - mistakes, noise)
    return np.asarray(np.maximum(against_a_wrong_label, _odds_that_flag(wrong_labels, verdicts)))


def _for_weakness(verdicts: Verdicts, surest: Mask, lift: Floats, close: Mask, shares: Floats) -> Floats:
    """Sets the most that such a model gets wrong among its surest rows against how often those do differ."""
    against = verdicts.log_odds[verdicts.differs]
    if len(against) and np.median(against) > _DECISIVE * np.quantile(np.abs(verdicts.log_odds), 0.9):
        return np.zeros(len(shares))  # a model's own mistakes are hesitant, and these are as firm as its best
    class_count = np.clip(1 / (shares**2).sum(), 2, 10)
    # A model that is merely weak says so, and still does better on its surest rows than on the rest.
    admitted = 1 - verdicts.likelihood[surest].mean()

    def log_odds_for(close_calls: Any, differing: Any, seen: Any) -> Any:
        own_errors = np.maximum(close_calls * np.exp(10 * close_calls) / (2 * class_count), 0.1 * differing + 1e-9)
        return np.minimum(5 * np.log(np.minimum(own_errors, 3 * admitted + 0.75 * differing + 1e-9) / seen), _STRICTEST)

    def counts_of(rows: Mask) -> Indexes:
        return np.bincount(verdicts.given[rows], minlength=len(shares))

    found, looked_at = counts_of(verdicts.differs & surest), surest.sum()
    at_least = _at_least(found.sum()) / looked_at or min(0.2 / looked_at, 0.002 if looked_at >= 10 else 1)
    for_all = log_odds_for(close.mean(), verdicts.differs.mean(), at_least * np.maximum(lift, 1))
    # A model misses much of a small class while seeming sure of the set, so such a class must pass by itself too.
    sizes = shares * len(surest)
    own_seen = (_at_least(found) + _CLASS_PRIOR_ROWS * at_least) / (shares * looked_at + _CLASS_PRIOR_ROWS)
    for_itself = log_odds_for(counts_of(close) / sizes, counts_of(verdicts.differs) / sizes, own_seen)
    return np.asarray(np.where(shares < _SMALL_CLASS * shares.max(), np.maximum(for_all, for_itself), for_all))


def _at_least(count: Any) -> Any:
    """A count less some of its luck."""
    return count - 0.5 * np.sqrt(count)


def _odds_that_flag(shares: Floats, verdicts: Verdicts) -> Floats:
    """The log odds above which those shares of the rows lie."""
    descending = np.r_[np.sort(verdicts.log_odds[verdicts.differs])[::-1], 0.0]
    counts = np.minimum(np.ceil(shares * len(verdicts.given) - 1e-6).astype(np.intp), len(descending) - 1)
    return np.asarray(descending[counts] * (1 - 1e-9))


def _leads(probabilities: Floats, predicted: Indexes) -> tuple[Floats, Floats]:
    """Each row's lead, and its standing from 0 to 1 among the rows of its predicted class."""
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    gaps = first - second
    lead, standing = np.empty((2, len(gaps)))
    order = np.argsort(predicted, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(predicted[order])) + 1):
        lead[members] = gaps[members] / (np.quantile(gaps[members], 0.9) + 1e-12)
        standing[members] = rankdata(gaps[members], method="max") / len(members)
    return lead, standing


def _random_share(probabilities: Floats, given: Indexes) -> float:
    """About what share of the labels are random, or 0 where that cannot be told.

    A model's own mistake leaves the label among its likelier classes. A random label is as often among the least
    likely, so counting those tells the two apart however weak the model is.
    """
    rows, class_count = probabilities.shape
    if class_count < 4:
        return 0
    third = class_count // 3
    is_far = probabilities <= np.partition(probabilities, third - 1, axis=1)[:, [third - 1]]
    found = is_far[np.arange(rows), given].sum()
    # Among classes that tie, as at zero, a mistake cannot be told from a random label.
    is_telling = found >= 10 and is_far.mean() < 0.5
    return float(found * (class_count - 1) / is_far.sum()) if is_telling else 0
