"""The automatic cut: how strong the odds against a label must be before it is flagged.

A prediction differs from its label either because the label is wrong or because the model is. A model errs on its
close calls, while wrong labels also turn up where it is sure. So the cut reads two things from the set:

- How often sure predictions differ from the labels. That is the noise; the less there is, the higher the odds must be.
- Whether a model with this many close calls would differ that often on right labels too. If so, the odds must be far
  higher, and next to nothing is flagged. Where many labels are plainly random, their count decides instead.

The constants were fitted once, over many models and kinds of noise; benchmarks/class_cut.py measures them on others.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import logit
from scipy.stats import rankdata

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.classification.verdicts import Verdicts
from labelsieve.results import Notice

NEVER = 100.0
# A row's lead is the gap between its two highest probabilities, as a share of a large gap for its predicted class.
_CLOSE_LEAD, _SURE_LEAD = 0.25, 0.85
_SUREST_SHARE = 0.2
_CLASS_PRIOR_ROWS = 8
_LEAST_RECALL = 0.2
_IMBALANCE_TO_IGNORE = 5.0
_RARE_SHARE = 0.05
_PLAIN_SHARE_OF_TYPICAL_ODDS = 0.6
_HEAVY_NOISE = 0.2
_MANY_CLOSE_CALLS = 0.15
_STRICTEST = 5.0  # odds of 150 to 1

_AT_CHANCE = Notice(
    "weak_model", "The predictions agree with the labels no more than chance would, so no label can be judged by them."
)
_WEAK = Notice(
    "weak_model",
    "The model is too weak to tell wrong labels from its own mistakes, so only its strongest objections are flagged "
    "and the noise rate may be too low. The score still ranks the rows for review.",
)
_SWAPPED = Notice(
    "class_order",
    "Some classes agree far better with each other's probability column than with their own. Check that classes is "
    "in the order of the columns; rows of those classes are not flagged.",
)
_UNRECOGNISED = Notice(
    "unrecognised_class",
    "The model seldom or never predicts some classes, which is usual for rare ones; their rows are not flagged.",
)


@dataclass(frozen=True)
class Cut:
    """Fitted once on a whole set, it then judges each row by itself. Both lists have an entry for each class."""

    log_odds: list[float]
    shares: list[float]
    warnings: list[Notice] = field(default_factory=list)

    def flags(self, verdicts: Verdicts) -> Mask:
        shares = np.array(self.shares)
        # A model gives a rare class low odds everywhere, which says nothing against its members.
        rarity = 1.5 * np.log(shares[verdicts.predicted] / shares[verdicts.given] / _IMBALANCE_TO_IGNORE)
        least: Floats = np.maximum(np.array(self.log_odds)[verdicts.given], rarity)
        return verdicts.differs & (verdicts.log_odds > least)


def fit_cut(probabilities: Floats, given: Indexes) -> Cut:
    verdicts = Verdicts.of(probabilities, given)
    counts = verdicts.confusion(np.ones(len(given), dtype=bool))
    sizes = counts.sum(axis=1)
    shares = (sizes + 0.5) / (sizes + 0.5).sum()
    if len(sizes) == 1:
        return Cut([NEVER], [1.0])
    swapped = _swapped_classes(counts)
    if _is_at_chance(counts) and not swapped.any():
        return Cut([NEVER] * len(sizes), shares.tolist(), [_AT_CHANCE])

    lead, standing = _leads(probabilities, verdicts.predicted)
    sure, surest = lead > _SURE_LEAD, standing > 1 - _SUREST_SHARE
    differing, close_calls = float(verdicts.differs.mean()), float((lead < _CLOSE_LEAD).mean())
    noise = (verdicts.differs[sure].sum() + 0.2) / (sure.sum() + 0.4)
    # Errors can run one way, so each given class has its own noise, drawn towards the set's.
    objections = verdicts.confusion(verdicts.differs & sure).sum(axis=1)
    lift = (objections + _CLASS_PRIOR_ROWS) / (objections.sum() * shares + _CLASS_PRIOR_ROWS)
    for_noise = np.maximum(0, -0.5 * logit(np.minimum(noise * lift, 0.5)) - 0.7)
    # Nearly half of the close calls are the model's mistakes. Under heavy noise even those are often wrong labels.
    mistakes = 0.45 * close_calls * np.maximum(0, 1 - (noise * lift / _HEAVY_NOISE) ** 2)
    for_noise = np.maximum(for_noise, _odds_that_flag(np.maximum(differing - mistakes, noise), verdicts))

    # About the most that a model like this one gets wrong among its surest rows, beside what it is seen to.
    class_count = np.clip(1 / (shares**2).sum(), 2, 10)
    own_errors = max(close_calls * np.exp(10 * close_calls) / (2 * class_count), 0.1 * differing, 1e-9)
    found = verdicts.differs[surest].sum()
    surest_noise = max(found - 0.5 * np.sqrt(found), 0.2) / surest.sum() * np.maximum(lift, 1)
    for_weakness = np.minimum(5 * np.log(own_errors / surest_noise), _STRICTEST)

    random_share = _random_share(probabilities, given)
    are_many_random = random_share > differing * max(0.3, 0.75 * differing)
    if are_many_random:
        for_count = _odds_that_flag(np.full(len(sizes), random_share), verdicts)
        # People's errors favour similar classes, so the random ones among them are only a part.
        for_weakness = for_count if random_share > 0.8 * differing else np.minimum(for_weakness, for_count)

    unrecognised = (sizes > 0) & (counts.diagonal() < np.maximum(1, _LEAST_RECALL * sizes)) & ~swapped
    # A rare class cannot spare a row, so the noise of the other classes is not presumed in it.
    is_spared = (sizes < _RARE_SHARE * sizes.max()) & (objections < np.maximum(3, 0.2 * sizes))
    log_odds = np.where(swapped | unrecognised | is_spared, NEVER, np.maximum(for_noise, for_weakness))
    is_weak = (
        close_calls > _MANY_CLOSE_CALLS
        and shares @ (for_weakness - for_noise) > 0.5
        and not (are_many_random or swapped.any())
    )
    findings = ((_SWAPPED, swapped.any()), (_WEAK, is_weak), (_UNRECOGNISED, unrecognised.any()))
    return Cut(log_odds.tolist(), shares.tolist(), [notice for notice, is_found in findings if is_found])


def plainly_wrong(probabilities: Floats, given: Indexes) -> Mask:
    """The labels to leave out of a refit. Leaving out a doubtful one would only harden the model's own mistake."""
    verdicts = Verdicts.of(probabilities, given)
    is_plain = verdicts.log_odds > _PLAIN_SHARE_OF_TYPICAL_ODDS * float(np.median(np.abs(verdicts.log_odds)))
    return fit_cut(probabilities, given).flags(verdicts) & is_plain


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


def _is_at_chance(counts: Indexes) -> bool:
    """By Cohen's kappa, with room for luck in a small set."""
    rows = counts.sum()
    expected = counts.sum(axis=1) @ counts.sum(axis=0) / rows**2
    if expected == 1:  # one class, and every prediction agrees
        return False
    kappa = (counts.trace() / rows - expected) / (1 - expected)
    return bool(kappa < np.clip(3 * np.sqrt(expected / (1 - expected) / rows), 0.05, 0.3))


def _swapped_classes(counts: Indexes) -> Mask:
    """The classes that another order of the columns would suit far better."""
    classes, best_columns = linear_sum_assignment(counts + 0.5 * np.eye(len(counts)), maximize=True)
    own, best = counts.diagonal(), counts[classes, best_columns]
    is_better = (best > 2 * own) & (best - own > 3 * np.sqrt(best + own)) & (best > counts.sum(axis=1) / 2)
    return np.asarray(is_better & is_better[best_columns])
