"""How each source of numeric labels errs."""

import numpy as np

from labelsieve.api.results import SourceSummary
from labelsieve.arrays import Floats, Indexes
from labelsieve.data.keys import Keys
from labelsieve.decide.sources import NO_SKILL, NO_SKILL_BELOW, summaries
from labelsieve.tasks.numbers.method import NumericJudgement
from labelsieve.tasks.numbers.source_effects import Effect

_WIDER_BY = 2


def summarise_sources(labels: Floats, judgement: NumericJudgement, sources: Keys) -> list[SourceSummary]:
    """The skill is the share by which a source's error is smaller than that of always giving the median."""
    truth = judgement.suggested if judgement.forecast is None else judgement.forecast
    noise = labels - truth
    usual_error = float(np.mean(np.abs(noise)))
    spread = float(np.mean(np.abs(labels - np.median(labels)))) or 1.0

    def describe(rows: Indexes) -> tuple[float, str | None, float]:
        own, error, bias = labels[rows], float(np.mean(np.abs(noise[rows]))), float(np.median(noise[rows]))
        skill = max(-1.0, 1 - error / spread)
        if not np.ptp(own) and np.ptp(truth[rows]):
            return skill, f"always gives {own[0]:.12g}", bias
        if habit := _systematic_error(own, truth[rows]):
            return skill, habit, bias
        of_others = (usual_error * len(labels) - error * len(rows)) / max(1, len(labels) - len(rows))
        if error > _WIDER_BY * of_others > 0:
            wide = f"scatters {error / of_others:.3g} times as widely as the others"
            return skill, NO_SKILL if skill < NO_SKILL_BELOW else wide, bias
        return skill, None, bias

    return summaries(judgement, sources, describe)


@np.errstate(over="ignore", invalid="ignore")
def _systematic_error(labels: Floats, truth: Floats) -> str | None:
    """A factor or an offset, if that accounts for a good part of the error."""
    effect = Effect.of(labels, truth)
    error, left = (np.mean(np.abs(labels - one)) for one in (truth, effect.applied(truth)))
    return f"reads {effect}" if left < error * (0.75 - 1 / np.sqrt(len(labels) + 1)) else None
