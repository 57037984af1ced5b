"""How each source of class labels errs."""

import numpy as np

from labelsieve.api.declaration import name_of
from labelsieve.api.results import ClassValue, SourceSummary
from labelsieve.arrays import Indexes
from labelsieve.data.keys import Keys
from labelsieve.decide.sources import NO_SKILL, NO_SKILL_BELOW, summaries
from labelsieve.tasks.classes.judgement import ClassJudgement

_NEARLY_ALL = 0.95
_FEWEST_CONFUSIONS, _LEAST_CONFUSED_SHARE = 4, 0.15


def summarise_sources(judgement: ClassJudgement, classes: list[ClassValue], sources: Keys) -> list[SourceSummary]:
    """The skill is Cohen's kappa against the likely true classes, so always giving the commonest class earns none."""
    verdicts, count = judgement.verdicts, len(classes)

    def describe(rows: Indexes) -> tuple[float, str | None, None]:
        given, rival, wrong = verdicts.given[rows], verdicts.rival[rows], judgement.probability[rows]
        used = np.bincount(given, minlength=count)
        true = np.bincount(given, 1 - wrong, count) + np.bincount(rival, wrong, count)
        by_chance = used @ true / len(rows) ** 2
        skill = (1 - wrong.mean() - by_chance + 0.01) / (1 - by_chance + 0.01)
        if used.max() >= _NEARLY_ALL * len(rows) and wrong.mean() > 1 - _NEARLY_ALL:
            return skill, f"always gives {name_of(classes[used.argmax()])!r}", None
        if abs(skill) < NO_SKILL_BELOW:
            return skill, NO_SKILL, None
        pairs, pair = np.unique(rival * count + given, return_inverse=True)
        confused = np.bincount(pair, wrong)
        meant, instead = divmod(int(pairs[confused.argmax()]), count)
        if confused.max() < max(_FEWEST_CONFUSIONS, _LEAST_CONFUSED_SHARE * true[meant]):
            return skill, None, None
        share = confused.max() / true[meant]
        return skill, f"gives {name_of(classes[instead])!r} for {share:.0%} of {name_of(classes[meant])!r}", None

    return summaries(judgement, sources, describe)
