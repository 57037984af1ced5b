"""The few lines, or the JSON, that say what was found and why."""

from typing import Any

import numpy as np

from labelsieve_service.files.findings import Findings

_WORST_TO_SHOW = 8
_COLUMNS_TO_SHOW = 12
_USES = {"number": "Used as numbers", "category": "Used as categories", "groups": "Groups", "ignored": "Ignored"}


def as_lines(findings: Findings) -> list[str]:
    flagged, result = findings.flagged, findings.result
    things = "rows" if findings.named_by == "row" else "images"
    lines = [f"Flagged {flagged.sum():,} of {len(flagged):,} {things} ({flagged.mean():.1%})."]
    lines += [f"  {name_of(findings, row)}: {_why(findings, row)}" for row in _worst(findings)]
    if flagged.sum() > _WORST_TO_SHOW:
        lines.append(f"  and {flagged.sum() - _WORST_TO_SHOW:,} more")
    if conflicts := getattr(result, "conflicts", None):
        example = " and ".join(name_of(findings, row) for row in conflicts[0][:3])
        lines.append(f"Sets of copies whose labels disagree: {len(conflicts):,}, such as {example}.")
    for use, title in _USES.items():
        names = [
            column.name + (f" ({column.note})" if column.note else "")
            for column in findings.columns
            if column.use == use
        ]
        more = f" and {len(names) - _COLUMNS_TO_SHOW:,} more" if len(names) > _COLUMNS_TO_SHOW else ""
        lines += [f"{title}: {', '.join(names[:_COLUMNS_TO_SHOW])}{more}"] if names else []
    if self_test := getattr(result, "self_test", None):
        size = self_test.detectable_error
        verdict = "no size tried was caught reliably" if size is None else f"errors of {size:g} or more are caught"
        lines.append(f"Self-test: {verdict}.")
        lines += [f"  off by {level.size:<8g} caught {level.caught} of {level.planted}" for level in self_test.levels]
    return lines


def as_data(findings: Findings) -> dict[str, Any]:
    result = findings.result
    return {
        "rows": len(findings.names),
        "flagged": findings.flagged.sum(),
        "flagged_share": findings.flagged.mean(),
        "noise_rate": result.noise_rate,
        "skipped": len(result.skipped),
        "worst": [
            {
                findings.named_by: row + 1 if findings.named_by == "row" else name_of(findings, row),
                "label": findings.labels[row],
                "suggested": result.suggested[row],
                "why": _why(findings, row),
            }
            for row in _worst(findings)
        ],
        "columns": findings.columns,
        "warnings": result.warnings,
        "self_test": getattr(result, "self_test", None),
        "provenance": result.provenance,
    }


def name_of(findings: Findings, row: int) -> str:
    name = findings.names[row]
    return f"row {name}" if findings.named_by == "row" else str(name)


def _worst(findings: Findings) -> list[int]:
    rows = np.flatnonzero(findings.flagged)
    return list(rows[np.argsort(-findings.result.score[rows], kind="stable")[:_WORST_TO_SHOW]].tolist())


def _why(findings: Findings, row: int) -> str:
    result, label = findings.result, findings.labels[row]
    if not findings.is_numeric:
        return f"labelled {label}, looks like {result.suggested[row]} ({result.likelihood[row]:.0%})"
    lower, upper = result.lower[row], result.upper[row]
    # Enough digits to tell the interval's ends apart, and no more.
    decimals = int(np.clip(1 - np.floor(np.log10((upper - lower) or abs(upper) or 1)), 0, 12))
    usual = f"{lower:,.{decimals}f}" + (f" to {upper:,.{decimals}f}" if upper > lower else "")
    chance = "" if result.probability is None else f" ({min(result.probability[row], 0.99):.0%} likely wrong)"
    return f"{label:,.12g}, where rows like it have {usual}{chance}"
