"""The few lines, or the JSON, that say what was found and why."""

from typing import Any

import numpy as np

from labelsieve.api.results import Detection, SourceSummary
from labelsieve.io.findings import Flagging
from labelsieve.io.phrases import counted, listed
from labelsieve_service.cli.class_wording import ClassWording
from labelsieve_service.cli.numeric_wording import NumericWording
from labelsieve_service.cli.tag_wording import TagWording
from labelsieve_service.cli.wording import Wording

_WORST_TO_SHOW, _ASSUMPTIONS_TO_SHOW, _SOURCES_TO_SHOW = 8, 8, 5
_USES = {
    "number": "Used as numbers",
    "category": "Used as categories",
    "text": "Used as text",
    "groups": "Groups",
    "item": "Items",
    "source": "Sources",
    "ignored": "Ignored",
}


def as_lines(findings: Flagging) -> list[str]:
    result, flagged, wording = findings.result, findings.result.flagged, _wording_for(findings)
    things = "boxes" if "box" in findings.places else "images" if findings.images else "rows"
    things = "labels" if findings.table and findings.table.file.row_numbers is not None else things
    lines = [f"Flagged {flagged.sum():,} of {len(flagged):,} {things} ({flagged.mean():.1%})."]
    lines += [f"  {name_of(findings, row)}: {wording.why(row)}{_place_of(findings, row)}" for row in _worst(findings)]
    if flagged.sum() > _WORST_TO_SHOW:
        lines.append(f"  and {flagged.sum() - _WORST_TO_SHOW:,} more")
    lines += wording.lines()
    if sources := result.sources:
        lines += ["Sources, the worst first:", *map(_about, sources[:_SOURCES_TO_SHOW])]
        lines += [f"  and {len(sources) - _SOURCES_TO_SHOW:,} more"] * (len(sources) > _SOURCES_TO_SHOW)
    if more := (result.doubtful & ~flagged).sum():
        lines.append(f"Doubtful but not flagged: {more:,}. They are worth a look, and a report marks them.")
    if isinstance(result, Detection) and result.conflicts:
        example = " and ".join(name_of(findings, row) for row in result.conflicts[0][:3])
        lines.append(f"Sets of copies whose labels disagree: {len(result.conflicts):,}, such as {example}.")
    if findings.leaks:
        example = " and ".join(name_of(findings, row) for row in findings.leaks[0][:3])
        lines.append(f"Sets of copies that are in several splits: {len(findings.leaks):,}, such as {example}.")
    for use, title in _USES.items():
        names = [one.name + (f" ({one.note})" if one.note else "") for one in findings.columns if one.use == use]
        lines += [f"{title}: {listed(names)}"] if names else []
    lines += [notice.message for notice in findings.assumed[:_ASSUMPTIONS_TO_SHOW]]
    if more := len(findings.assumed[_ASSUMPTIONS_TO_SHOW:]):
        lines.append(f"--json lists {more:,} more things that were assumed.")
    if test := result.self_test:
        verdict, measure = wording.self_test(test)
        lines.append(f"Self-test: {verdict}.")
        lines += [f"  {measure} {level.size:<8g} caught {level.caught} of {level.planted}" for level in test.levels]
    return lines


def as_data(findings: Flagging) -> dict[str, Any]:
    result, wording = findings.result, _wording_for(findings)
    return {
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
                "why": wording.why(row),
            }
            for row in _worst(findings)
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


def name_of(findings: Flagging, row: int) -> str:
    name = findings.names[row]
    box = f", box {findings.places['box'][row]}" if "box" in findings.places else ""
    return f"{name}{box}" if findings.images else f"row {name}"


def _place_of(findings: Flagging, row: int) -> str:
    places = {name: findings.places[name][row] for name in ("line", "id", "source") if name in findings.places}
    parts = [f"{name} {place}" for name, place in places.items() if place not in (findings.names[row], "", None)]
    return f" [{', '.join(parts)}]" if parts else ""


def _about(source: SourceSummary) -> str:
    habit = f"; {source.habit}" if source.habit else ""
    return f"  {source.source}: {source.noise_rate:.0%} wrong of {counted(source.rows, 'label')}{habit}"


def _wording_for(findings: Flagging) -> Wording:
    result = findings.result
    if isinstance(result, Detection) and findings.has_tags:
        return TagWording(result)
    return ClassWording(findings, result) if isinstance(result, Detection) else NumericWording(findings, result)


def _worst(findings: Flagging) -> list[int]:
    rows = np.flatnonzero(findings.result.flagged)
    return list(rows[np.argsort(-findings.result.score[rows], kind="stable")[:_WORST_TO_SHOW]].tolist())
