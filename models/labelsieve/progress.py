"""Telling the caller how far the work has come, from any depth of it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from labelsieve.scoped import scoped

Item = TypeVar("Item")
# Is told a stage's name, its steps done, and its steps in all.
Progress = Callable[[str, int, int], None]

_STEPS_TOLD = 1000


@dataclass
class _Stage:
    name: str
    total: int
    done: int = 0


@dataclass
class _Listener:
    progress: Progress
    stages: list[_Stage] = field(default_factory=list)
    share: float = 0.0

    def tell(self) -> None:
        share = 0.0
        for one in reversed(self.stages):
            share = min(1, (one.done + share) / max(1, one.total))
        self.share = max(self.share, share)  # one step may hold several inner stages
        self.progress(self.stages[0].name, int(_STEPS_TOLD * self.share), _STEPS_TOLD)


_listener: ContextVar[_Listener | None] = ContextVar("listener", default=None)


def reporting_to(progress: Progress | None) -> AbstractContextManager[None]:
    return scoped(_listener, progress and _Listener(progress))


@contextmanager
def stage(name: str, total: int) -> Iterator[Callable[[], None]]:
    """Yields what to call after each step. A stage within another only tells how far that one's step has come."""
    if (listener := _listener.get()) is None:
        yield lambda: None
        return

    def advance() -> None:
        own.done += 1
        listener.tell()

    listener.share *= bool(listener.stages)
    listener.stages.append(own := _Stage(name, total))
    try:
        listener.tell()
        yield advance
    finally:
        listener.stages.pop()


def steps(name: str, items: Sequence[Item]) -> Iterator[Item]:
    with stage(name, len(items)) as advance:
        for item in items:
            yield item
            advance()
