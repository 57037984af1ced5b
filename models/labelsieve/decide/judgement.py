"""What a task finds of its labels, as far as the cuts need it. Each task adds its own fields."""

from dataclasses import dataclass, field

from labelsieve.api.results import Notice
from labelsieve.arrays import Floats, Mask


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """`flagged` is the method's own cut. Without a `probability`, nothing else is doubtful."""

    score: Floats
    flagged: Mask
    probability: Floats | None = None
    doubtful: Mask | None = None
    warnings: list[Notice] = field(default_factory=list)
    cached: bool = False

    @property
    def candidates(self) -> Mask:
        """The rows that any cut may flag: something speaks against their labels."""
        return self.score > 0

    @property
    def priority(self) -> Floats:
        """What `threshold` and `top_k` go by."""
        return self.score

    def noise_rate(self, among: Mask) -> float:
        wrong = (self.flagged if self.probability is None else self.probability)[among]
        return float(wrong.mean()) if len(wrong) else 0.0
