"""The automatic cut: how strong the odds against a label must be before it is flagged."""

from dataclasses import dataclass, field

import numpy as np

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.classification.verdicts import Verdicts
from labelsieve.results import Notice

_NEVER = 100.0


@dataclass(frozen=True)
class Cut:
    """Fitted once on a whole set, it then judges each row by itself."""

    log_odds_by_class: list[float]
    warnings: list[Notice] = field(default_factory=list)

    def flags(self, verdicts: Verdicts) -> Mask:
        return verdicts.differs & (verdicts.log_odds > np.array(self.log_odds_by_class)[verdicts.given])


def fit_cut(probabilities: Floats, given: Indexes) -> Cut:
    """Where confident predictions differ from the labels as often as the others do, the labels are at fault."""
    verdicts = Verdicts.of(probabilities, given)
    confident = np.zeros(len(given), dtype=bool)
    for predicted in np.unique(verdicts.predicted):
        members = verdicts.predicted == predicted
        confident[members] = verdicts.likelihood[members] >= 0.9 * np.quantile(verdicts.likelihood[members], 0.9)
    overall, among_confident = verdicts.differs.mean(), verdicts.differs[confident].mean()
    log_odds = np.log(max(1.0, overall / among_confident - 1)) if among_confident else _NEVER
    return Cut([float(log_odds)] * verdicts.class_count)
