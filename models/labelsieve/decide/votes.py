"""What several labels for one item have in common, whether classes or numbers."""

import numpy as np

from labelsieve.api.results import Notice
from labelsieve.data.keys import Keys

# The others may well be wrong together, so a vote is flagged only where they are sure.
FLAG_ABOVE = 0.8
NO_SECOND_VOTES = Notice(
    "weak_model", "No item has a second label and there are no features to learn from, so no label can be judged."
)


class Ballots:
    """Each vote's item and source, as numbers. A source that votes on an item again shares its one vote's `weight`."""

    def __init__(self, items: Keys, sources: Keys | None) -> None:
        self.item = items.codes
        self.source = np.zeros_like(self.item) if sources is None else sources.codes
        self.weight = np.ones(len(self.item))
        if sources is not None:
            _, pair, repeats = np.unique(
                self.item * len(sources.names) + self.source, return_inverse=True, return_counts=True
            )
            is_known = np.array([name is not None for name in sources.names])[self.source]
            self.weight[is_known] = 1 / repeats[pair[is_known]]
        self.is_alone = np.bincount(self.item)[self.item] == 1
