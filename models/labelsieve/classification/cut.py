"""The automatic cut: the odds that each class needs, less the classes that cannot safely be judged."""

from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.classification.needed_odds import needed_odds
from labelsieve.classification.verdicts import Verdicts
from labelsieve.results import Notice

NEVER = 100.0
_LEAST_RECALL = 0.2
_IMBALANCE_TO_IGNORE = 5.0
_RARE_SHARE = 0.05
_PLAIN_SHARE_OF_TYPICAL_ODDS = 0.6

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

    needed = needed_odds(probabilities, verdicts, shares)
    unrecognised = (sizes > 0) & (counts.diagonal() < np.maximum(1, _LEAST_RECALL * sizes)) & ~swapped
    # A rare class cannot spare a row, so the noise of the other classes is not presumed in it.
    is_spared = (sizes < _RARE_SHARE * sizes.max()) & (needed.objections < np.maximum(3, 0.2 * sizes))
    log_odds = np.where(swapped | unrecognised | is_spared, NEVER, needed.log_odds)
    findings = (
        (_SWAPPED, swapped.any()),
        (_WEAK, needed.is_model_weak and not swapped.any()),
        (_UNRECOGNISED, unrecognised.any()),
    )
    return Cut(log_odds.tolist(), shares.tolist(), [notice for notice, is_found in findings if is_found])


def plainly_wrong(probabilities: Floats, given: Indexes) -> Mask:
    """The labels to leave out of a refit. Leaving out a doubtful one would only harden the model's own mistake."""
    verdicts = Verdicts.of(probabilities, given)
    is_plain = verdicts.log_odds > _PLAIN_SHARE_OF_TYPICAL_ODDS * float(np.median(np.abs(verdicts.log_odds)))
    return fit_cut(probabilities, given).flags(verdicts) & is_plain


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
