"""`--fail-above`: a gate passes only labels that could be judged, and of which few enough are flagged."""

import sys
from collections.abc import Callable

import typer

from labelsieve.api.results import Detection
from labelsieve.data.dataset import MISSING_LABEL
from labelsieve.decide.votes import NO_SECOND_VOTES
from labelsieve.io.findings import Flagging
from labelsieve.tasks.classes.diagnoses import AT_CHANCE
from labelsieve_service.cli.exit_status import ExitStatus


def check_gate(findings: Flagging, limit: float, by_default_method: Callable[[], Flagging]) -> None:
    """The papers' numeric methods cannot tell that the features are of no use, so the default one is asked."""
    share = findings.result.flagged.mean()
    if cause := _why_not_judged(findings) or _why_not_judged(by_default_method()):
        print(f"failed: the labels could not be judged, because {cause}.", file=sys.stderr)
        raise typer.Exit(ExitStatus.COULD_NOT_JUDGE)
    if share > limit:
        print(f"failed: {share:.2%} are flagged, above the limit of {limit:.2%}.", file=sys.stderr)
        raise typer.Exit(ExitStatus.TOO_MANY_FLAGGED)


def _why_not_judged(findings: Flagging) -> str | None:
    result = findings.result
    unread = sum(row.reason != MISSING_LABEL for row in result.skipped)
    if unread >= len(result.flagged) - len(result.skipped):
        return "most of them were skipped"
    if isinstance(result, Detection) and len(result.classes) < 2 and not findings.has_tags:
        return "they are all of one class"
    if any(warning in (AT_CHANCE, NO_SECOND_VOTES) or warning.code == "weak_features" for warning in result.warnings):
        return "they are predicted no better than by chance"
    return None
