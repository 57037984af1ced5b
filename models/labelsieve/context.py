"""What the pipeline needs beside the request. None of it can change a verdict, and none of it is process-wide."""

from collections.abc import Callable
from dataclasses import dataclass, field

from labelsieve.cache import Cache, NoCache
from labelsieve.limits import LIBRARY_LIMITS, Limits

# Is told a stage's name, its steps done, and its steps in all.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True, kw_only=True)
class Context:
    cache: Cache = field(default_factory=NoCache)
    limits: Limits = LIBRARY_LIMITS
    progress: Progress | None = None


PLAIN_CONTEXT = Context()
