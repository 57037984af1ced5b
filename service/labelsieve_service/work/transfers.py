"""Bodies on their way in and answers on their way out. Their callers set the pace, so each can be ended."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from labelsieve.errors import LabelSieveError
from labelsieve_service.errors import BusyError, StoppingError, TooSlowError
from labelsieve_service.intake import STALL_SECONDS, seconds_to_move

# A transfer lags if it has not moved this much in this time.
_PACE_BYTES, _PACE_SECONDS = 256 * 2**10, 1.0
_SECONDS_TO_ARRIVE_ONCE_STOPPING = 3


@dataclass(eq=False)
class Transfer:
    is_answer: bool
    # What the service is known to hold for it. gRPC does not tell how much of a message has come.
    size: int
    timeout: asyncio.Timeout
    error: LabelSieveError = field(default_factory=TooSlowError)
    moved: int = 0
    started: float = field(default_factory=time.monotonic)
    kept_pace_at: float = field(default_factory=time.monotonic)
    is_ending: bool = False

    @property
    def is_lagging(self) -> bool:
        return time.monotonic() > self.kept_pace_at + _PACE_SECONDS

    def advance(self, count: int) -> None:
        now = time.monotonic()
        if (self.moved + count) // _PACE_BYTES > self.moved // _PACE_BYTES:
            self.kept_pace_at = now
        self.moved += count
        self._wait_for(min(STALL_SECONDS, self.started + seconds_to_move(self.moved) - now))

    def end(self, error: LabelSieveError, seconds: float = 0) -> None:
        self.is_ending = False
        self._wait_for(seconds)
        self.error, self.is_ending = error, True

    def _wait_for(self, seconds: float) -> None:
        if not (self.is_ending or self.timeout.expired()):
            self.timeout.reschedule(asyncio.get_running_loop().time() + seconds)


class Transfers:
    def __init__(self) -> None:
        self.under_way: set[Transfer] = set()
        self._is_stopping = False

    @asynccontextmanager
    async def open(self, *, answer_bytes: int | None = None, seconds: float = STALL_SECONDS) -> AsyncIterator[Transfer]:
        """For a body, unless it is told an answer's size. Raises the reason why the transfer was ended."""
        transfer = Transfer(answer_bytes is not None, answer_bytes or 0, asyncio.timeout(seconds))
        try:
            async with transfer.timeout:
                self.under_way.add(transfer)
                if self._is_stopping:
                    _hurry(transfer)
                yield transfer
        except TimeoutError:
            raise transfer.error from None
        finally:
            self.under_way.discard(transfer)

    def held_bytes(self) -> int:
        return sum(transfer.size for transfer in self.under_way)

    def lagging_bytes(self) -> int:
        return sum(transfer.size for transfer in self.under_way if transfer.is_lagging)

    def free(self, size: int) -> None:
        """Ends the largest of those that lag, until `size` bytes are free or none is left."""
        for transfer in sorted(self.under_way, key=lambda transfer: -transfer.size):
            if size > 0 and transfer.size and transfer.is_lagging:
                size -= transfer.size
                self.drop(transfer)

    def drop(self, transfer: Transfer) -> None:
        transfer.end(BusyError.for_memory())
        self.under_way.discard(transfer)

    def hurry(self) -> None:
        """For a service that is stopping."""
        self._is_stopping = True
        for transfer in self.under_way:
            _hurry(transfer)


def _hurry(transfer: Transfer) -> None:
    transfer.end(StoppingError(), STALL_SECONDS if transfer.is_answer else _SECONDS_TO_ARRIVE_ONCE_STOPPING)
