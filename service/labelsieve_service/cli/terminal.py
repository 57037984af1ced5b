"""Progress and warnings, on standard error, and pieces of a summary."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import Progress, TaskID

_SKIPPED_TO_LIST = 5
_LOG_LINES_A_STAGE = 10


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each stage on a terminal, and a few plain lines in a log."""
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total)
            before = bars.tasks[tasks[stage]].completed
            bars.update(tasks[stage], completed=done, total=total)
            if not console.is_terminal and done * _LOG_LINES_A_STAGE // total > before * _LOG_LINES_A_STAGE // total:
                print(f"{stage}: {done / total:.0%}", file=sys.stderr, flush=True)

        yield advance


def show_notices(warnings: Sequence[Any], skipped: Sequence[Any], names: Sequence[Any]) -> None:
    for warning in warnings:
        print(f"warning: {printable(warning.message)}", file=sys.stderr)
    for row in skipped[:_SKIPPED_TO_LIST]:
        print(printable(f"skipped {names[row.index]}: {row.reason}"), file=sys.stderr)
    if len(skipped) > _SKIPPED_TO_LIST:
        print(f"skipped {len(skipped) - _SKIPPED_TO_LIST:,} more", file=sys.stderr)


def self_test_summary(self_test: Any) -> str:
    size = self_test.detectable_error
    verdict = "no size tried was caught reliably" if size is None else f"errors of {size:g} or more are caught"
    levels = (f"  off by {level.size:<10g} caught {level.caught} of {level.planted}" for level in self_test.levels)
    return "\n".join([f"Self-test: {verdict}.", *levels])


def printable(text: str) -> str:
    """Text from a user's file must not steer their terminal."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
