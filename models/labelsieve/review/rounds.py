"""One round: the labels are judged as corrected so far, and the suspects that nobody has decided on are proposed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelsieve.api.requests import Answer, DetectRequest, FilterRequest, Request
from labelsieve.api.results import Detection, RegressionFilter, Result
from labelsieve.arrays import Array, Mask
from labelsieve.cleaning import propose
from labelsieve.context import Context
from labelsieve.data.times import as_times
from labelsieve.io.findings import Flagging
from labelsieve.io.judging import judge_source
from labelsieve.io.unjudged import why_not_judged
from labelsieve.review.corrections import Label, Round, Suspect
from labelsieve.review.items import Items
from labelsieve.review.labels import as_precise_as, number_of
from labelsieve.review.opening import Review

_MOST_UNJUDGED, _MOST_POINTS, _BINS = 1000, 1500, 20


@dataclass(frozen=True)
class Judge:
    """`run` chooses the models, and runs the pipeline in the context that it is given."""

    run: Callable[[Request[Any], Context], Any]
    context: Context

    def __call__(self, request: Request[Answer], /) -> Answer:
        answer: Answer = self.run(request, self.context)
        return answer


def next_round(review: Review, judge: Judge, most: int, seed: int = 0) -> Round:
    items, is_decided = review.items, np.zeros(len(review.items.contents), dtype=bool)
    is_decided[list(review.decided)] = True

    def proposed(result: Result) -> Mask:
        return _proposed(review, result, is_decided)

    def run(request: Request[Answer], /) -> Answer:
        changes: dict[str, Any] = {"labels": _corrected(review, request.labels)}
        if items.kind == "classes" and request.items is None:
            changes["confirmed"] = is_decided
        return replace(judge, context=replace(judge.context, also_explain=proposed))(replace(request, **changes))

    request = (FilterRequest if items.holds_numbers else DetectRequest)(seed=seed, explain=True)
    findings: Flagging = judge_source(items.source, request, run)
    result, rows = findings.result, np.flatnonzero(proposed(findings.result))
    chosen = rows[np.argsort(-result.score[rows], kind="stable")][:most]
    skipped = [one for one in result.skipped if not is_decided[one.index]]
    return Round(
        suspects=_suspects(items, findings, chosen),
        histogram=_histogram(result),
        warnings=[warning.message for warning in result.warnings],
        checked=items.digest,
        more=len(rows) - len(chosen),
        unjudged=[
            Suspect(**vars(items.item(one.index)), suggested="", reason=one.reason) for one in skipped[:_MOST_UNJUDGED]
        ],
        unjudged_count=len(skipped),
        why_not_judged=why_not_judged(findings),
        notes=_notes(findings),
        points=_points(result, chosen) if isinstance(result, RegressionFilter) else [],
    )


def _corrected(review: Review, labels: Array) -> Array:
    kind, labels = review.items.kind, labels.copy()
    for row, label in review.changes.items():
        if not review.items.holds_numbers:
            labels[row] = None if label == "" else label
        elif kind == "numbers":
            labels[row] = number_of(label, kind)
        else:
            labels[row] = as_times(np.array([number_of(label, kind)]), "date" if kind == "dates" else "duration")[0]
    return labels


def _proposed(review: Review, result: Result, is_decided: Mask) -> Mask:
    """A person can tell an image's class at a glance, so there the cleaning loop's wider rules apply."""
    source, rounds = review.items.source, len(review.corrections.rounds)
    if review.items.kind != "classes" or not source.images or (source.table and source.table.has_items):
        return result.doubtful & ~is_decided
    assert isinstance(result, Detection)
    were_wrong = [one.label != one.given for one in review.corrections.decisions if one.round == rounds]
    labels: list[Any] = [label or None for label in review.items.labels]
    proposals = propose(result, labels, is_decided, last_hit_rate=sum(were_wrong) / max(1, len(were_wrong)))
    return np.isin(np.arange(len(labels)), [proposal.index for proposal in proposals])


def _suspects(items: Items, findings: Flagging, rows: Array) -> list[Suspect]:
    result, suggested = findings.result, list[Label]()
    if isinstance(result, RegressionFilter):
        is_restored = [slip not in (None, "default", "shift") for slip in result.slip[rows]]
        rounded = as_precise_as(items.numbers, result.suggested[rows], items.kind)
        suggested += items.as_labels(np.where(is_restored, result.suggested[rows], rounded))
    else:
        suggested += (sorted(one) if items.kind == "tags" else str(one) for one in result.suggested[rows])
    assert result.probability is not None
    is_flagged = result.flagged
    return [
        Suspect(
            **vars(items.item(row)),
            suggested=label,
            likelihood=result.likelihood[row] if isinstance(result, Detection) and items.kind == "classes" else None,
            probability=result.probability[row],
            is_flagged=bool(is_flagged[row]),
            reason=findings.explanations[row].reason,
            similar=list(map(items.item, findings.explanations[row].similar)),
        )
        for row, label in zip(rows.tolist(), suggested, strict=True)
    ]


def _histogram(result: RegressionFilter | Detection) -> dict[str, list[int]]:
    """For classes, the likelihood where the prediction differs. Otherwise, all rows' probability."""
    if isinstance(result, Detection) and result.histogram.any():
        return dict(zip(map(str, result.classes), result.histogram.tolist(), strict=True))
    assert result.probability is not None
    return {"": np.histogram(result.probability[~np.isnan(result.probability)], _BINS, (0, 1))[0].tolist()}


def _points(result: RegressionFilter, suspects: Array) -> list[tuple[float, float]]:
    """The suspects are left out, since the page has them already."""
    rows = np.setdiff1d(np.flatnonzero(~np.isnan(result.score)), suspects)
    rows = rows[:: -(-len(rows) // _MOST_POINTS) or 1]
    given = result.suggested[rows] + result.noise[rows]
    return list(zip(result.suggested[rows].tolist(), given.tolist(), strict=True))


def _notes(findings: Flagging) -> list[str]:
    notes = [notice.message for notice in findings.assumed]
    notes += [f"{line}." for line in findings.column_lines]
    for one in findings.result.sources[:10]:
        notes.append(
            f"Source {one.source}: about {one.noise_rate:.0%} wrong" + f"; {one.habit}" * bool(one.habit) + "."
        )
    return notes
