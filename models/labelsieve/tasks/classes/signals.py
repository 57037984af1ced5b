"""What class probabilities say about each label, as the inputs of `Posterior`.

The main signal is how often rows that look like one class carry another label, among ever surer rows. Noise stays
level as the model gets surer, while the model's own mistakes fade. Sureness is a standing among the class's own rows,
so it does not depend on how well the probabilities are calibrated.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import logit

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.learning.posterior import Signals, as_columns
from labelsieve.tasks.classes.look_alikes import LookAlikes
from labelsieve.tasks.classes.verdicts import Verdicts

Kind = Literal["table", "embeddings", "probabilities"]

# A row counts by its standing to these powers: from all rows to about the surest fiftieth.
_SURENESS_POWERS = (1, 4, 16, 64)
# Keeps the logarithm of a count of nothing finite.
_PSEUDOCOUNT = 0.3


@dataclass(frozen=True)
class Source:
    """Where the probabilities come from. A few coarse columns leave much to chance, and an image leaves little."""

    kind: Kind = "probabilities"
    columns: int = 0


def signals_of(verdicts: Verdicts, source: Source, alike: LookAlikes) -> Signals:
    """For the representatives. Rows with the same label and rival, a pair, form a group."""
    margins = _log(verdicts.best_other) - _log(verdicts.own)
    usual_margin = np.quantile(leads := np.abs(margins), 0.8) + 1e-3
    rows, margin = verdicts.take(alike.representatives), margins[alike.representatives]
    own_standing, rival_standing = _standings(rows, alike.sizes)
    of_rows = [
        *(_log(rows.own), _log(rows.best_other), rows.own, rows.best_other),
        *(rows.differs, np.arcsinh(margin), np.arcsinh(margin / usual_margin)),
        *(np.log(own_standing + 1e-3), rival_standing, np.log(1.002 - rival_standing)),
        *(np.log1p(rows.rank), rows.rank / (verdicts.class_count - 1)),
    ]

    pairs = _Pairs(rows)
    of_pairs = [
        *(signal[side] for signal in _of_classes(verdicts) for side in (pairs.given, pairs.rival)),
        *_of_the_set(verdicts, leads / usual_margin),
        *(source.kind == "table", source.kind == "embeddings", np.log1p(source.columns * (source.kind == "table"))),
        *pairs.rates(rows.differs * alike.sizes, verdicts.sizes + 1.0),
    ]
    for power in _SURENESS_POWERS:
        against = rival_standing**power * alike.sizes
        agreeing, leaving, arriving = (
            np.bincount(classes, weights, verdicts.class_count)
            for classes, weights in (
                (rows.given, own_standing**power * alike.sizes),
                (rows.rival, against),
                (rows.given, against),
            )
        )
        looking_like = agreeing + leaving + 1
        of_pairs += [
            *pairs.rates(against, looking_like),
            np.log((leaving + _PSEUDOCOUNT) / looking_like)[pairs.rival],
            np.log((arriving + _PSEUDOCOUNT) / (agreeing + 1))[pairs.given],
            np.log((leaving.sum() + _PSEUDOCOUNT) / (agreeing.sum() + leaving.sum() + 1)),
        ]
    return Signals(as_columns(of_rows), as_columns(of_pairs), pairs.of_row)


class _Pairs:
    """Only the pairs that occur, because there may be thousands of classes."""

    def __init__(self, verdicts: Verdicts) -> None:
        self._classes = verdicts.class_count
        codes, self.of_row = np.unique(verdicts.rival * self._classes + verdicts.given, return_inverse=True)
        self.rival, self.given = np.divmod(codes, self._classes)
        reversed_codes = self.given * self._classes + self.rival
        self._reverse = np.minimum(np.searchsorted(codes, reversed_codes), len(codes) - 1)
        self._has_reverse = codes[self._reverse] == reversed_codes

    def rates(self, weights: Array, totals: Array) -> list[Floats]:
        """The log share of the rival's look-alikes that carry this label, and the same the other way round."""
        counts, least = np.bincount(self.of_row, weights), _PSEUDOCOUNT / (self._classes - 1)
        backwards = counts[self._reverse] * self._has_reverse
        return [np.log((counts + least) / totals[self.rival]), np.log((backwards + least) / totals[self.given])]


def _standings(rows: Verdicts, counts: Indexes) -> tuple[Floats, Floats]:
    """Where the label's and the rival's probabilities stand, from 0 to 1, among those of that class's own rows."""
    order = np.argsort(keys := 2 * rows.given + rows.own)
    in_order, up_to = keys[order], np.r_[0, np.cumsum(counts[order])]
    sizes = np.bincount(rows.given, counts, rows.class_count)
    starts = np.cumsum(sizes) - sizes

    def standing(classes: Indexes, probability: Floats) -> Floats:
        at_most = up_to[np.searchsorted(in_order, 2 * classes + probability, side="right")]
        return np.asarray((at_most - starts[classes]) / (sizes[classes] + 0.5))

    return standing(rows.given, rows.own), standing(rows.rival, rows.best_other)


def _of_classes(verdicts: Verdicts) -> list[Floats]:
    sizes, classes = verdicts.sizes + 0.5, verdicts.class_count
    confidence = (np.bincount(verdicts.given, verdicts.own, classes) + 0.5 / classes) / sizes
    overall = _log(verdicts.means)
    return [
        np.log(sizes),
        np.log(sizes / sizes.mean()),
        logit(_recalls(verdicts)),
        _logit(confidence),
        _log(confidence) - overall,
    ]


def _of_the_set(verdicts: Verdicts, decisiveness: Floats) -> list[Any]:
    rows, classes, rank = len(decisiveness), verdicts.class_count, verdicts.rank
    differing = np.flatnonzero(verdicts.differs)
    shares = verdicts.sizes[verdicts.sizes > 0] / rows
    return [
        *(np.log(rows), np.log(classes), classes == 2, _logit(shares @ shares), np.log(shares.min() * classes)),
        *(logit((len(differing) + 0.5) / (rows + 1)), logit(_recalls(verdicts)[verdicts.sizes > 0].mean())),
        *(_logit(verdicts.likelihood.mean()), _logit(np.quantile(verdicts.likelihood, 0.9))),
        # A model errs on its close calls, and hesitates when it does.
        np.log(np.exp(-4 * decisiveness).mean() + 0.005),
        (np.minimum(decisiveness[differing], 1.5).sum() + 0.5) / (len(differing) + 1),
        # Its mistakes leave the label among the likelier classes. A random label is as often among the least likely.
        ((rank[differing] - 1).sum() + 0.25 * (classes - 2)) / max(classes - 2, 1) / (len(differing) + 1),
        np.log(((rank >= max(2, 2 * classes / 3)).sum() + 0.5) / rows),
    ]


def _recalls(verdicts: Verdicts) -> Floats:
    return (verdicts.sizes - verdicts.misses + 0.5) / (verdicts.sizes + 1)


def _log(probability: Floats) -> Floats:
    return np.log(probability + 1e-6)


def _logit(probability: Any) -> Any:
    return logit(0.005 + 0.99 * probability)
