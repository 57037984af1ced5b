"""How each source of numeric labels errs."""

import numpy as np

from labelsieve.api.results import SourceSummary
from labelsieve.arrays import Floats, Indexes
from labelsieve.data.keys import Keys
from labelsieve.decide.sources import NO_SKILL, NO_SKILL_BELOW, summaries
from labelsieve.tasks.numbers.auto.spelling import unit_named
from labelsieve.tasks.numbers.method import NumericJudgement

_WIDER_BY = 2


def summarise_sources(labels: Floats, judgement: NumericJudgement, sources: Keys) -> list[SourceSummary]:
    """The skill is the share by which a source's error is smaller than that of always giving the median."""
    truth, noise = judgement.suggested, judgement.noise
    usual_error, middle = float(np.mean(np.abs(noise))), np.median(truth)
    spread = float(np.mean(np.abs(truth - middle))) or 1.0

    def describe(rows: Indexes) -> tuple[float, str | None, float]:
        own, error, bias = labels[rows], float(np.mean(np.abs(noise[rows]))), float(np.median(noise[rows]))
        skill = max(-1.0, 1 - error / spread)
        if not np.ptp(own) and np.ptp(truth[rows]):
            return skill, f"always gives {own[0]:.12g}", bias
        if habit := systematic_error(own, truth[rows]):
            return skill, habit, bias
        of_others = (usual_error * len(labels) - error * len(rows)) / max(1, len(labels) - len(rows))
        if error > _WIDER_BY * of_others > 0:
            wide = f"scatters {error / of_others:.3g} times as widely as the others"
            return skill, NO_SKILL if skill < NO_SKILL_BELOW else wide, bias
        return skill, None, bias

    return summaries(judgement, sources, describe)


@np.errstate(over="ignore", invalid="ignore")
def systematic_error(labels: Floats, truth: Floats) -> str | None:
    """A factor or an offset, whichever leaves less, if that accounts for a good part of the error."""
    offset, factor = np.median(labels - truth), np.median(labels[truth != 0] / truth[truth != 0]) if truth.any() else 1
    error, after_offset, after_factor = (
        np.mean(np.abs(labels - one)) for one in (truth, truth + offset, truth * factor)
    )
    if min(after_offset, after_factor) >= error * (0.75 - 1 / np.sqrt(len(labels) + 1)):
        return None
    if after_offset < after_factor and not (unit_named(factor) and after_factor < 1.5 * after_offset):
        return f"reads {abs(offset):,.3g} {'higher' if offset > 0 else 'lower'} than the others"
    size = f"{factor:.2g} of" if abs(factor) < 1 else f"{factor:,.3g} times"
    return f"reads {size} the others" + (f", as {units[0]} do of {units[1]}" if (units := unit_named(factor)) else "")
