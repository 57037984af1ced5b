"""Progress and warnings, on standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from labelsieve.api.results import Notice, Skipped
from labelsieve.progress import Progress

_SKIPPED_TO_LIST = 5
_LOG_LINES_A_STAGE = 10
_SECONDS_BEFORE_LOGGING = 2


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """On a terminal, a bar for the stage at hand, which moves if it has no steps. In a log, a few plain lines."""
    console = Console(stderr=True)
    columns = *bars.Progress.get_default_columns(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:

        def advance(stage: str, done: int, total: int) -> None:
            if [(task.description, not task.total) for task in display.tasks] != [(stage, not total)]:
                for task in display.tasks:
                    display.remove_task(task.id)
                display.add_task(stage, total=total or None)
            [task] = display.tasks
            is_logged = total and not console.is_terminal and (task.elapsed or 0) > _SECONDS_BEFORE_LOGGING
            if is_logged and done * _LOG_LINES_A_STAGE // total > task.completed * _LOG_LINES_A_STAGE // total:
                print(f"{stage}: {done / total:.0%}", file=sys.stderr, flush=True)
            display.update(task.id, completed=done, total=total or None)

        yield advance


@contextmanager
def working(stage: str) -> Iterator[Progress]:
    with progress_bars() as progress:
        progress(stage, 0, 0)
        yield progress


def show_notices(warnings: Sequence[Notice], skipped: Sequence[Skipped], name_of: Callable[[int], str]) -> None:
    for warning in warnings:
        print(f"warning: {printable(warning.message)}", file=sys.stderr)
    for row in skipped[:_SKIPPED_TO_LIST]:
        print(printable(f"skipped {name_of(row.index)}: {row.reason}"), file=sys.stderr)
    if len(skipped) > _SKIPPED_TO_LIST:
        print(f"skipped {len(skipped) - _SKIPPED_TO_LIST:,} more", file=sys.stderr)


def printable(text: str) -> str:
    """Text from a user's file must not steer their terminal."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
