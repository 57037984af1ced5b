"""`--fail-above`: a gate passes only labels that could be judged, and of which few enough are flagged."""

import sys
from collections.abc import Callable

import typer

from labelsieve.io.findings import Flagging
from labelsieve.io.unjudged import why_not_judged
from labelsieve_service.cli.exit_status import ExitStatus


def check_gate(findings: Flagging, limit: float, by_default_method: Callable[[], Flagging]) -> None:
    """The papers' numeric methods cannot tell that the features are of no use, so the default one is asked."""
    share = findings.result.flagged.mean()
    if cause := why_not_judged(findings) or why_not_judged(by_default_method()):
        print(f"failed: the labels could not be judged, because {cause}.", file=sys.stderr)
        raise typer.Exit(ExitStatus.COULD_NOT_JUDGE)
    if share > limit:
        print(f"failed: {share:.2%} are flagged, above the limit of {limit:.2%}.", file=sys.stderr)
        raise typer.Exit(ExitStatus.TOO_MANY_FLAGGED)
