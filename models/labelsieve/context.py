"""What the pipeline needs beside the request. None of it can change a verdict, and none of it is process-wide."""

from collections.abc import Callable
from dataclasses import dataclass, field

from labelsieve.api.results import Result
from labelsieve.arrays import Mask
from labelsieve.limits import LIBRARY_LIMITS, Limits
from labelsieve.progress import Progress
from labelsieve.store import Cache, NoCache


@dataclass(frozen=True, kw_only=True)
class Context:
    cache: Cache = field(default_factory=NoCache)
    # Keeps the finished parts of a long computation, from which a repeated request goes on.
    parts: Cache = field(default_factory=NoCache)
    limits: Limits = LIBRARY_LIMITS
    progress: Progress | None = None
    # From the result, rows to explain beside the doubtful ones.
    also_explain: Callable[[Result], Mask] | None = None


PLAIN_CONTEXT = Context()
