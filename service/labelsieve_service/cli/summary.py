"""The few lines, or the JSON, that say what was found and why."""

from collections import Counter
from itertools import compress
from typing import Any

import numpy as np

from labelsieve_service.cli.slips import slip_in_words
from labelsieve_service.files.findings import Findings

_WORST_TO_SHOW = 8
_NAMES_TO_SHOW = 12
_USES = {"number": "Used as numbers", "category": "Used as categories", "groups": "Groups", "ignored": "Ignored"}


def as_lines(findings: Findings) -> list[str]:
    flagged, result = findings.flagged, findings.result
    things = "rows" if findings.named_by == "row" else "images"
    lines = [f"Flagged {flagged.sum():,} of {len(flagged):,} {things} ({flagged.mean():.1%})."]
    lines += [f"  {name_of(findings, row)}: {_why(findings, row)}" for row in _worst(findings)]
    if flagged.sum() > _WORST_TO_SHOW:
        lines.append(f"  and {flagged.sum() - _WORST_TO_SHOW:,} more")
    lines += _effect_lines(findings) if findings.is_numeric else _class_lines(findings)
    if more := (result.doubtful & ~flagged).sum():
        lines.append(f"Doubtful but not flagged: {more:,}. They are worth a look, and a report marks them.")
    if conflicts := getattr(result, "conflicts", None):
        example = " and ".join(name_of(findings, row) for row in conflicts[0][:3])
        lines.append(f"Sets of copies whose labels disagree: {len(conflicts):,}, such as {example}.")
    for use, title in _USES.items():
        names = [
            column.name + (f" ({column.note})" if column.note else "")
            for column in findings.columns
            if column.use == use
        ]
        lines += [f"{title}: {_listed(names)}"] if names else []
    return lines + (_self_test_lines(findings) if result.self_test else [])


def as_data(findings: Findings) -> dict[str, Any]:
    result = findings.result
    return {
        "rows": len(findings.names),
        "flagged": findings.flagged.sum(),
        "flagged_share": findings.flagged.mean(),
        "noise_rate": result.noise_rate,
        "skipped": len(result.skipped),
        "doubtful": result.doubtful.sum(),
        **({"labels": _before_and_after(findings)} if findings.is_numeric else {"classes": _by_class(findings)}),
        "worst": [
            {
                findings.named_by: row + 1 if findings.named_by == "row" else name_of(findings, row),
                "label": findings.as_cells(findings.labels[row : row + 1])[0],
                "suggested": findings.as_cells(result.suggested[row : row + 1])[0],
                **({"slip": result.slip[row]} if findings.is_numeric else {}),
                "why": _why(findings, row),
            }
            for row in _worst(findings)
        ],
        "columns": findings.columns,
        "warnings": result.warnings,
        "self_test": result.self_test,
        "provenance": result.provenance,
    }


def name_of(findings: Findings, row: int) -> str:
    name = findings.names[row]
    return f"row {name}" if findings.named_by == "row" else str(name)


def _by_class(findings: Findings) -> list[dict[str, Any]]:
    """The classes that lose the largest share come first."""
    result = findings.result
    judged = ~np.isnan(result.probability)
    rows, flagged, doubtful = (
        Counter(compress(findings.labels, marked)) for marked in (judged, result.flagged, result.doubtful)
    )
    return [
        {"class": name, "rows": rows[name], "flagged": flagged[name], "doubtful": doubtful[name]}
        for name in sorted(rows, key=lambda name: (-flagged[name] / rows[name], name))
    ]


def _class_lines(findings: Findings) -> list[str]:
    shares = [
        f"{one['class']} ({one['flagged']:,} of {one['rows']:,}, {one['flagged'] / one['rows']:.1%})"
        for one in _by_class(findings)
        if one["flagged"]
    ]
    return [f"Flagged by class: {_listed(shares)}"] if shares else []


def _before_and_after(findings: Findings) -> dict[str, dict[str, float]]:
    """The mean and the range of the judged labels, and of those that are kept."""
    judged = ~np.isnan(findings.result.score)
    samples = {"all": judged, "kept": judged & ~findings.flagged}
    labels = {name: findings.labels[rows].astype(float) for name, rows in samples.items() if rows.any()}
    return {name: {"mean": some.mean(), "lowest": some.min(), "highest": some.max()} for name, some in labels.items()}


def _effect_lines(findings: Findings) -> list[str]:
    figures = _before_and_after(findings)
    if not findings.flagged.any() or "kept" not in figures:
        return []
    means = [
        findings.as_text(float(f"{one['mean']:.5g}") if not findings.time_kind else one["mean"])
        for one in figures.values()
    ]
    ranges = [f"{findings.as_text(one['lowest'])} to {findings.as_text(one['highest'])}" for one in figures.values()]
    after = f"stays {ranges[0]}" if ranges[0] == ranges[1] else f"is {ranges[1]}, not {ranges[0]}"
    return [f"Without them the mean label is {means[1]}, not {means[0]}, and the range {after}."]


def _self_test_lines(findings: Findings) -> list[str]:
    size, levels = findings.result.self_test.detectable_error, findings.result.self_test.levels
    if findings.is_numeric:
        measure, unit = "off by", " seconds" if findings.time_kind else ""
        verdict = (
            "no size tried was caught reliably" if size is None else f"errors of {size:g}{unit} or more are caught"
        )
    else:
        measure = "right class ahead by at least"
        caught, planted = sum(level.caught for level in levels), sum(level.planted for level in levels)
        verdict = f"caught {caught:,} of {planted:,} labels that were changed to the likeliest other class"
    by_level = [f"  {measure} {level.size:<8g} caught {level.caught} of {level.planted}" for level in levels]
    return [f"Self-test: {verdict}.", *by_level]


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_TO_SHOW:,} more" if len(names) > _NAMES_TO_SHOW else ""
    return ", ".join(names[:_NAMES_TO_SHOW]) + more


def _worst(findings: Findings) -> list[int]:
    rows = np.flatnonzero(findings.flagged)
    return list(rows[np.argsort(-findings.result.score[rows], kind="stable")[:_WORST_TO_SHOW]].tolist())


def _why(findings: Findings, row: int) -> str:
    result, label = findings.result, findings.labels[row]
    chance = "" if result.probability is None else f" ({min(result.probability[row], 0.99):.0%} likely wrong)"
    if not findings.is_numeric:
        return f"labelled {label}, looks like {result.suggested[row]}{chance}"
    lower, upper = result.lower[row], result.upper[row]
    # Enough digits to tell the interval's ends apart, and no more.
    decimals = int(np.clip(1 - np.floor(np.log10((upper - lower) or abs(upper) or 1)), 0, 12))
    usual = " to ".join(findings.as_text(end, f",.{decimals}f") for end in sorted({lower, upper}))
    slip = slip_in_words(findings, row)
    # The interval is no evidence where it holds the label, or rests on the other half of an exchange.
    is_evidence = not slip or (result.slip[row] != "exchange" and not lower <= label <= upper)
    beside = f", where rows like it have {usual}" if is_evidence else ""
    return f"{findings.as_text(label)}{beside}{chance}" + (f"; {slip}" if slip else "")
