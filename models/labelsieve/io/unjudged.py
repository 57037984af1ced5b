"""Telling a clean result from one that says nothing."""

from labelsieve.api.results import Detection
from labelsieve.data.dataset import MISSING_LABEL
from labelsieve.decide.votes import NO_SECOND_VOTES
from labelsieve.io.findings import Flagging
from labelsieve.tasks.classes.diagnoses import AT_CHANCE


def why_not_judged(findings: Flagging) -> str | None:
    result = findings.result
    unread = sum(row.reason != MISSING_LABEL for row in result.skipped)
    if unread >= len(result.flagged) - len(result.skipped):
        return "most of them were skipped"
    if isinstance(result, Detection) and len(result.classes) < 2 and not findings.has_tags:
        return "they are all of one class"
    if any(warning in (AT_CHANCE, NO_SECOND_VOTES) or warning.code == "weak_features" for warning in result.warnings):
        return "they are predicted no better than by chance"
    return None
