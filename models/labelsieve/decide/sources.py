"""What every kind of label has in a source's summary."""

from collections.abc import Callable

import numpy as np

from labelsieve.api.results import SourceSummary
from labelsieve.arrays import Floats, Indexes
from labelsieve.data.keys import Keys
from labelsieve.decide.judgement import Judgement

# A source's skill counts as if it also had this many rows of the usual skill, so that one bad label is not the worst.
_PRIOR_ROWS = 5
FEWEST_ROWS_FOR_A_HABIT = 10
NO_SKILL_BELOW = 0.15
NO_SKILL = "does no better than chance"


def summaries(
    judgement: Judgement, sources: Keys, describe: Callable[[Indexes], tuple[float, str | None, float | None]]
) -> list[SourceSummary]:
    """`describe` gives a source's skill, habit and bias from its rows."""
    wrong: Floats = judgement.flagged.astype(float) if judgement.probability is None else judgement.probability
    found = [(name, rows, *describe(rows)) for name, rows in sources.members()]
    usual = np.median(np.repeat([one[2] for one in found], [len(one[1]) for one in found])) if found else 0
    return [
        SourceSummary(
            source=name,
            rows=len(rows),
            noise_rate=float(wrong[rows].mean()),
            skill=float((len(rows) * skill + _PRIOR_ROWS * usual) / (len(rows) + _PRIOR_ROWS)),
            habit=habit if len(rows) >= FEWEST_ROWS_FOR_A_HABIT else None,
            bias=bias,
        )
        for name, rows, skill, habit, bias in found
        if name is not None
    ]
