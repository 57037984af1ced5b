"""Sources whose numbers all differ from the others' by a factor or an offset.

That is an error only if it is a common slip's factor, and the other sources agree closely.
Any other is taken out before the labels are judged, so that it is not mistaken for errors.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from labelsieve.api.results import Notice
from labelsieve.arrays import Floats, Indexes
from labelsieve.data.keys import Keys
from labelsieve.tasks.numbers.auto.assessment import FLAG_ABOVE
from labelsieve.tasks.numbers.auto.method import score_of
from labelsieve.tasks.numbers.auto.spelling import Grid, slip_factor_near, unit_named
from labelsieve.tasks.numbers.method import NumericJudgement

_FEWEST_ROWS = 8
MAD_TO_DEVIATION, _INTERVAL_IN_DEVIATIONS = 1.4826, 3.29
# In deviations of honest labels: from where a difference is large, and from where it is worth a look in any case.
_SIZE_OF_A_SLIP, _SIZE_OF_A_DOUBT = 3, 6
_CHANCE_WHEN_IN_DOUBT = 0.3
_TIMES_THE_OTHERS, _LARGEST_WRONG_SHARE = 4, 0.4


@dataclass(frozen=True)
class Effect:
    """A source's label is the others' times `factor`, plus `offset`. One of the two does nothing."""

    factor: float = 1.0
    offset: float = 0.0

    @classmethod
    @np.errstate(over="ignore", invalid="ignore")
    def of(cls, labels: Floats, truth: Floats) -> "Effect":
        """Whichever leaves less. The factor of a common slip needs only to do nearly as well."""
        factor = float(np.median(labels[truth != 0] / truth[truth != 0])) if truth.any() else 1.0
        by_factor, by_offset = cls(factor=factor or 1.0), cls(offset=float(np.median(labels - truth)))
        left = [np.median(np.abs(labels - one.applied(truth))) for one in (by_factor, by_offset)]
        return by_factor if left[0] < left[1] * (1.5 if slip_factor_near(factor) else 1) else by_offset

    def applied(self, values: Floats) -> Floats:
        return values * self.factor + self.offset

    def undone(self, labels: Floats) -> Floats:
        return (labels - self.offset) / self.factor

    def __str__(self) -> str:
        if self.offset:
            return f"{abs(self.offset):,.3g} {'higher' if self.offset > 0 else 'lower'} than the others"
        _, factor = slip_factor_near(self.factor) or (None, self.factor)
        size, units = f"{factor:.2g} of" if abs(factor) < 1 else f"{factor:,.3g} times", unit_named(factor)
        return f"{size} the others" + (f", as {units[0]} do of {units[1]}" if units else "")


@dataclass(frozen=True)
class _Source:
    name: object
    rows: Indexes
    effect: Effect
    size: float
    is_doubtful: bool = False
    slip: str | None = None


def with_source_effects(
    labels: Floats, sources: Keys, forecast: Floats, judge: Callable[[Floats], NumericJudgement]
) -> NumericJudgement | None:
    """None where no source differs from its `forecast`, which has not learnt the sources' differences."""
    differing, harmonised = _differing(labels, sources, forecast), labels.copy()
    if not differing:
        return None
    for source in differing:
        undone = source.effect.undone(labels[source.rows])
        if source.slip == "unit" and (decimals := Grid.of(labels).decimals) is not None:
            undone = undone.round(decimals)
        # Only some of a source's labels may have the slip.
        is_nearer = np.abs(undone - forecast[source.rows]) < np.abs(labels - forecast)[source.rows]
        is_affected = is_nearer | (source.slip is None) | (is_nearer.mean() > 0.9)
        harmonised[source.rows[is_affected]] = undone[is_affected]

    judgement = judge(harmonised)
    names = "suggested", "lower", "upper", "probability", "flagged", "doubtful", "slip"
    found, warnings = {name: getattr(judgement, name).copy() for name in names}, list(judgement.warnings)
    for source in differing:
        rows = source.rows[harmonised[source.rows] != labels[source.rows]]
        if source.slip:
            chance = _chance_affected(labels[rows], harmonised[rows], judgement, rows, len(rows) / len(source.rows))
            rows, chance = rows[chance > found["probability"][rows]], chance[chance > found["probability"][rows]]
            found["probability"][rows], found["suggested"][rows] = chance, harmonised[rows]
            found["flagged"][rows], found["doubtful"][rows], found["slip"][rows] = (
                chance > FLAG_ABOVE,
                True,
                source.slip,
            )
            continue
        # Only some of its labels may differ, and the others fit as they are.
        distances = (np.abs(one - (judgement.lower + judgement.upper) / 2)[rows] for one in (labels, harmonised))
        fitting = rows[np.less(*distances) & (source.size > _SIZE_OF_A_SLIP) & found["doubtful"][rows]]
        found["probability"][fitting], found["slip"][fitting] = np.median(found["probability"]), None
        found["flagged"][fitting] = found["doubtful"][fitting] = False
        rows = np.setdiff1d(rows, fitting)
        for name in () if source.is_doubtful else ("suggested", "lower", "upper"):
            found[name][rows] = source.effect.applied(found[name][rows])
        found["lower"], found["upper"] = np.sort([found["lower"], found["upper"]], axis=0)
        if source.is_doubtful:
            found["probability"][rows] = np.maximum(found["probability"][rows], _CHANCE_WHEN_IN_DOUBT)
            found["doubtful"][rows] = True
        if source.size > _SIZE_OF_A_SLIP and len(warnings) < 5:
            message = f"Source {str(source.name)[:40]!r} reads {source.effect}. That may be real, so it is not flagged."
            warnings.append(Notice("source_differs", message))
    score = score_of(found["probability"], np.abs(labels / 2 - found["suggested"] / 2))
    return replace(judgement, **found, noise=labels - found["suggested"], score=score, warnings=warnings)


@np.errstate(over="ignore", invalid="ignore")
def _differing(labels: Floats, sources: Keys, forecast: Floats) -> list[_Source]:
    members = [(name, rows) for name, rows in sources.members() if len(rows) >= _FEWEST_ROWS and name is not None]
    if len(members) < 2:
        return []
    counts = np.array([len(rows) for _, rows in members])
    shifts = [np.median((labels - forecast)[rows]) for _, rows in members]
    usual = np.argsort(shifts, kind="stable")[
        np.searchsorted(np.cumsum(counts[np.argsort(shifts, kind="stable")]), counts.sum() / 2)
    ]
    truth = forecast + shifts[usual]
    effects = [Effect.of(labels[rows], truth[rows]) for _, rows in members]
    left = np.concatenate(
        [one.undone(labels[rows]) - truth[rows] for one, (_, rows) in zip(effects, members, strict=True)]
    )
    deviation = MAD_TO_DEVIATION * np.median(np.abs(left)) or np.mean(np.abs(left)) or np.inf
    sizes = np.abs(np.array(shifts) - shifts[usual]) / deviation

    found = []
    for at in np.flatnonzero(sizes > 0.5 + 4 / np.sqrt(counts)):
        source = _Source(*members[at], effects[at], sizes[at])
        stands_out = len(members) > 2 and sizes[at] > _TIMES_THE_OTHERS * np.quantile(np.delete(sizes, at), 0.75)
        if stands_out and counts[at] < _LARGEST_WRONG_SHARE * len(labels):
            slip = slip_factor_near(source.effect.factor)
            if slip and source.size > _SIZE_OF_A_SLIP:
                source = replace(source, effect=Effect(factor=slip[1]), slip=slip[0])
            source = replace(source, is_doubtful=source.size > _SIZE_OF_A_DOUBT)
        found.append(source)
    return found


def _chance_affected(
    labels: Floats, undone: Floats, judgement: NumericJudgement, rows: Indexes, share: float
) -> Floats:
    """Of the two readings of a label, by their heavy-tailed densities around its forecast."""
    lower, upper = judgement.lower[rows], judgement.upper[rows]
    scale = (upper - lower) / _INTERVAL_IN_DEVIATIONS + 1e-300
    as_given, as_undone = (np.minimum(np.abs(one - (lower + upper) / 2) / scale, 1e6) for one in (labels, undone))
    log_odds = 2.5 * np.log((4 + as_given**2) / (4 + as_undone**2)) + logit(min(share, 0.95))
    return np.asarray(np.minimum(expit(log_odds), 0.99))
