"""The few lines, or the JSON, that say what was found and why."""

from typing import Any

import numpy as np

from labelsieve.api.results import Detection, SourceSummary
from labelsieve.arrays import Mask
from labelsieve.io.findings import Flagging
from labelsieve.kinds import Choice
from labelsieve.phrases import counted
from labelsieve_service.cli.class_wording import ClassWording
from labelsieve_service.cli.numeric_wording import NumericWording
from labelsieve_service.cli.tag_wording import TagWording
from labelsieve_service.cli.wording import Wording

_WORST_TO_SHOW, _ASSUMPTIONS_TO_SHOW, _SOURCES_TO_SHOW = 8, 8, 5
_WITH_SIMILAR_ROWS = 3


def as_lines(findings: Flagging, choice: Choice | None) -> list[str]:
    flagged, lines = findings.result.flagged.sum(), [*about_the_choice(findings, choice), headline(findings)]
    for rank, row in enumerate(worst(findings, findings.result.flagged, _WORST_TO_SHOW)):
        reason = findings.explanations[row].reason
        lines.append(f"  {findings.name_of(row)}{_place_of(findings, row)}: {reason}{_chance(findings, row)}")
        lines += (
            [f"    Like it: {similar}"] if rank < _WITH_SIMILAR_ROWS and (similar := findings.similar_to(row)) else []
        )
    lines += [f"  and {flagged - _WORST_TO_SHOW:,} more"] * int(flagged > _WORST_TO_SHOW)
    if sources := findings.result.sources:
        lines += ["Sources, the worst first:", *map(_about, sources[:_SOURCES_TO_SHOW])]
        lines += [f"  and {len(sources) - _SOURCES_TO_SHOW:,} more"] * (len(sources) > _SOURCES_TO_SHOW)
    return lines + details(findings)


def about_the_choice(findings: Flagging, choice: Choice | None) -> list[str]:
    if choice is None:
        return []
    by = "images" if findings.images else "texts" if any(one.use == "text" for one in findings.columns) else None
    other = f"; --kind {'numbers' if choice.kind == 'classes' else 'classes'} overrules that" * choice.is_a_guess
    return [f"Judged the labels{f' of {by}' if by else ''} as {choice.kind}, since {choice.reason}{other}."]


def headline(findings: Flagging) -> str:
    flagged = findings.result.flagged
    things = "boxes" if "box" in findings.places else "images" if findings.images else "rows"
    things = "labels" if findings.table and findings.table.file.row_numbers is not None else things
    against = f", against a reference of {len(findings.reference.labels):,}" if findings.reference else ""
    return f"Flagged {flagged.sum():,} of {len(flagged):,} {things} ({flagged.mean():.1%}){against}."


def details(findings: Flagging) -> list[str]:
    result, wording = findings.result, wording_for(findings)
    lines = wording.lines()
    if more := (result.doubtful & ~result.flagged).sum():
        lines.append(f"Doubtful but not flagged: {more:,}. They are worth a look, and a report marks them.")
    if isinstance(result, Detection) and result.conflicts:
        example = " and ".join(map(findings.name_of, result.conflicts[0][:3]))
        lines.append(f"Sets of copies whose labels disagree: {len(result.conflicts):,}, such as {example}.")
    if findings.leaks:
        example = " and ".join(map(findings.name_of, findings.leaks[0][:3]))
        lines.append(f"Sets of copies that are in several splits: {len(findings.leaks):,}, such as {example}.")
    lines += findings.column_lines
    lines += [notice.message for notice in findings.assumed[:_ASSUMPTIONS_TO_SHOW]]
    if more := len(findings.assumed[_ASSUMPTIONS_TO_SHOW:]):
        lines.append(f"--json lists {more:,} more things that were assumed.")
    if test := result.self_test:
        verdict, measure = wording.self_test(test)
        lines.append(f"Self-test: {verdict}.")
        lines += [f"  {measure} {level.size:<8g} caught {level.caught} of {level.planted}" for level in test.levels]
    return lines


def as_data(findings: Flagging, choice: Choice | None) -> dict[str, Any]:
    result, wording = findings.result, wording_for(findings)
    return {
        **({"kind": choice.kind} if choice else {}),
        "rows": len(findings.names),
        "flagged": result.flagged.sum(),
        "flagged_share": result.flagged.mean(),
        "noise_rate": result.noise_rate,
        "skipped": len(result.skipped),
        "doubtful": result.doubtful.sum(),
        **wording.figures(),
        "worst": [
            {
                findings.named_by: findings.names[row],
                "label": findings.as_cells(findings.labels[row : row + 1])[0],
                "suggested": findings.as_cells(result.suggested[row : row + 1])[0],
                **{name: values[row] for name, values in findings.places.items()},
                **wording.details(row),
                "why": findings.explanations[row].reason,
                "similar": list(map(findings.name_of, findings.explanations[row].similar)),
            }
            for row in worst(findings, result.flagged, _WORST_TO_SHOW)
        ],
        "sources": result.sources,
        "columns": findings.columns,
        "assumed": findings.assumed,
        **(
            {"leaks": [[findings.names[row] for row in rows] for rows in findings.leaks]}
            if "split" in findings.places
            else {}
        ),
        "warnings": result.warnings,
        "self_test": result.self_test,
        "provenance": result.provenance,
    }


def worst(findings: Flagging, among: Mask, count: int) -> list[int]:
    rows = np.flatnonzero(among)
    return list(rows[np.argsort(-findings.result.score[rows], kind="stable")[:count]].tolist())


def _chance(findings: Flagging, row: int) -> str:
    probability = findings.result.probability
    return "" if probability is None else f" ({min(probability[row], 0.99):.0%} likely wrong)"


def _place_of(findings: Flagging, row: int) -> str:
    places = {name: findings.places[name][row] for name in ("line", "id", "source") if name in findings.places}
    parts = [f"{name} {place}" for name, place in places.items() if place not in (findings.names[row], "", None)]
    return f" [{', '.join(parts)}]" if parts else ""


def _about(source: SourceSummary) -> str:
    habit = f"; {source.habit}" if source.habit else ""
    return f"  {source.source}: {source.noise_rate:.0%} wrong of {counted(source.rows, 'label')}{habit}"


def wording_for(findings: Flagging) -> Wording:
    result = findings.result
    if isinstance(result, Detection) and findings.has_tags:
        return TagWording(result)
    return ClassWording(findings, result) if isinstance(result, Detection) else NumericWording(findings, result)
