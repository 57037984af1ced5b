"""Progress and warnings, on standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

_SKIPPED_TO_LIST = 5
_LOG_LINES_A_STAGE = 10
_SECONDS_BEFORE_LOGGING = 2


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
            is_slow = (bars.tasks[tasks[stage]].elapsed or 0) > _SECONDS_BEFORE_LOGGING
            if (
                is_slow
                and not console.is_terminal
                and done * _LOG_LINES_A_STAGE // total > before * _LOG_LINES_A_STAGE // total
            ):
                print(f"{stage}: {done / total:.0%}", file=sys.stderr, flush=True)

        yield advance


@contextmanager
def working(stage: str) -> Iterator[None]:
    """A moving bar and a clock, for work that has no steps to count."""
    console = Console(stderr=True)
    columns = (TextColumn(stage), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        bar.add_task(stage, total=None)
        yield


def show_notices(warnings: Sequence[Any], skipped: Sequence[Any], names: Sequence[Any]) -> None:
    for warning in warnings:
        print(f"warning: {printable(warning.message)}", file=sys.stderr)
    for row in skipped[:_SKIPPED_TO_LIST]:
        print(printable(f"skipped {names[row.index]}: {row.reason}"), file=sys.stderr)
    if len(skipped) > _SKIPPED_TO_LIST:
        print(f"skipped {len(skipped) - _SKIPPED_TO_LIST:,} more", file=sys.stderr)


def printable(text: str) -> str:
    """Text from a user's file must not steer their terminal."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
