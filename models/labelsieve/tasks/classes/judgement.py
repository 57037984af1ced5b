"""From class probabilities to the chance that each label is wrong, the two cuts on it, and the warnings."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from labelsieve.api.results import ClassValue, Notice
from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.decide.cohorts import in_odd_cohorts, with_own_rates
from labelsieve.decide.cuts import doubt_threshold
from labelsieve.decide.judgement import Judgement
from labelsieve.learning.posterior import Posterior, load_posterior
from labelsieve.tasks.classes import diagnoses
from labelsieve.tasks.classes.look_alikes import LookAlikes
from labelsieve.tasks.classes.signals import Source, signals_of
from labelsieve.tasks.classes.verdicts import Verdicts

POSTERIOR = Path(__file__).with_name("posterior.npz")
# One half is the cut that makes the fewest mistakes. The margin is there because a lost right label is the worse one.
FLAG_ABOVE = 0.55
_SMALL_SET, _MOST_CAUTION = 1000, 1.5
# Puts a row out of reach of every cut on the probability, and keeps its rank among its like.
_SHARE_LEFT_WHEN_EXCUSED = 0.1


@dataclass(frozen=True, kw_only=True)
class ClassJudgement(Judgement):
    """Each of `copies` lists rows that are the same, or nearly. In each of `conflicts` their labels also disagree."""

    verdicts: Verdicts
    probability: Floats
    copies: list[list[int]] = field(default_factory=list)
    conflicts: list[list[int]] = field(default_factory=list)

    @classmethod
    def of(
        cls, verdicts: Verdicts, probability: Floats, flagged: Mask, doubtful: Mask, warnings: list[Notice]
    ) -> "ClassJudgement":
        """The score is above one half exactly where the prediction differs, and on each side follows `probability`."""
        score = np.where(verdicts.differs, np.maximum(0.5 + probability / 2, np.nextafter(0.5, 1)), probability / 2)
        return cls(
            verdicts=verdicts,
            score=score,
            probability=probability,
            flagged=flagged,
            doubtful=doubtful,
            warnings=warnings,
        )

    @property
    def candidates(self) -> Mask:
        return self.verdicts.differs

    @property
    def priority(self) -> Floats:
        """As Hayashi and Taguchi rank them."""
        return self.verdicts.likelihood


def judge(
    probabilities: Floats,
    given: Indexes,
    classes: list[ClassValue],
    source: Source,
    posterior: Posterior | None = None,
    *,
    cohorts: Indexes | None = None,
) -> ClassJudgement:
    """Only a label that differs from its prediction is ever flagged or doubtful."""
    verdicts = Verdicts.of(probabilities, given)
    if verdicts.class_count == 1:
        return ClassJudgement.of(verdicts, np.zeros(len(verdicts.given)), verdicts.differs, verdicts.differs, [])
    posterior = posterior or load_posterior(POSTERIOR)
    alike = LookAlikes.of(verdicts)
    signals = signals_of(verdicts, source, alike)
    own = verdicts.own[alike.representatives]
    probability = _monotone(posterior.chance_wrong(signals), signals.group, own)[alike.run]
    is_excused, cause = diagnoses.excused(verdicts, classes, probability > FLAG_ABOVE)
    probability = with_own_rates(probability, cohorts)
    probability[is_excused] *= _SHARE_LEFT_WHEN_EXCUSED
    is_open = verdicts.differs & ~is_excused

    flagged = is_open & (probability > FLAG_ABOVE + _caution(verdicts, probability, source, posterior))
    doubtful = flagged | (is_open & ((probability > doubt_threshold(probability)) | in_odd_cohorts(is_open, cohorts)))
    warnings = [cause] if cause else diagnoses.blind_spots(verdicts, flagged)
    return ClassJudgement.of(verdicts, probability, flagged, doubtful, warnings)


def _caution(verdicts: Verdicts, probability: Floats, source: Source, posterior: Posterior) -> float:
    """How much surer a flag must be where the classifier is often wrong.

    A table's labels may be outcomes. And in a small set of texts or images, its mistakes do not fade as it gets surer.
    """
    if source.kind == "table":
        return float(posterior.caution) * verdicts.error_rate(1 - probability)
    smallness = min(_MOST_CAUTION, (_SMALL_SET / len(probability)) ** 2) * (source.kind == "embeddings")
    return smallness and smallness * verdicts.error_rate(np.ones(len(probability)))


def _monotone(probability: Floats, pair: Indexes, own: Floats) -> Floats:
    """Of two rows with the same label and rival, the one whose label is less likely is never the less suspect.

    It is the mean of the rising envelopes from above and from below. An offset keeps the pairs apart.
    """
    order = np.lexsort((probability, -own, pair))
    offset = 2.0 * pair[order]
    values, mended = probability[order] + offset, np.empty(len(order))
    mended[order] = (np.maximum.accumulate(values) + np.minimum.accumulate(values[::-1])[::-1]) / 2 - offset
    return mended
