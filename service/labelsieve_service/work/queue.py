"""Which requests may wait, and which runs next."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from labelsieve_service.errors import BusyError, StoppingError
from labelsieve_service.work.transfers import Transfer, Transfers

SMALL_BYTES = 256 * 2**10
# How long a request may keep the small requests' lane while others wait for it.
SLICE_SECONDS = 0.25
_ROOM_KEPT_FOR_SMALL = 32 * 2**20
# A guess, for deciding what may run side by side. The pool measures what a request really takes.
_MEMORY_PER_BYTE, _MEMORY_AT_LEAST = 10, 64 * 2**20
_FULL = "The service's queue is full; try again shortly."


@dataclass(eq=False)
class Ticket:
    size: int
    started: asyncio.Event = field(default_factory=asyncio.Event)
    arrived_at: float = field(default_factory=time.monotonic)
    paused_at: float = 0.0
    is_overdue: bool = False
    # The pool sets these two once the request has a worker.
    set_paused: Callable[[bool], None] = lambda is_paused: None
    progress: tuple[str, float] = ("Waiting", 0.0)

    @property
    def is_small(self) -> bool:
        return self.size <= SMALL_BYTES

    @property
    def memory(self) -> int:
        return _MEMORY_AT_LEAST + _MEMORY_PER_BYTE * self.size


class WorkQueue:
    """Requests run in the order of their arrival, one for each CPU.

    Small ones also have a lane of their own. Size does not tell how long one takes, so there they take turns.
    """

    def __init__(self, cpus: int, max_waiting: int, memory_bytes: int) -> None:
        self._slots, self._express_slots = cpus, max(1, cpus // 4)
        self._max_waiting, self._memory_bytes = max_waiting, memory_bytes
        self._max_paused = min(max_waiting, memory_bytes // 4 // _MEMORY_AT_LEAST)
        self._held: set[Ticket] = set()
        self._main: set[Ticket] = set()
        self._express: dict[Ticket, asyncio.TimerHandle] = {}
        self.waiting: list[Ticket] = []
        self.transfers = Transfers()
        self.is_closed = False

    @property
    def slots(self) -> int:
        return self._slots + self._express_slots

    @property
    def running(self) -> int:
        return len(self._main) + len(self._express)

    @property
    def held_bytes(self) -> int:
        return sum(ticket.size for ticket in self._held) + self.transfers.held_bytes()

    def admit(self, stated_size: int) -> None:
        """Before a body is read, so that a request with no hope costs no memory. A stated size reserves nothing."""
        if self.is_closed:
            raise StoppingError
        if self._bytes_over(stated_size, stated_size) > self.transfers.lagging_bytes():
            raise BusyError(_FULL)
        self._check_has_place(Ticket(stated_size))

    def grow(self, body: Transfer, count: int) -> None:
        body.advance(count)
        body.size += count
        self._make_room(0, body.size)

    def make_room_for_answer(self, size: int) -> None:
        """The work is done, so an answer is never refused."""
        self.transfers.free(self._bytes_over(size, size))

    @contextmanager
    def ticket(self, size: int) -> Iterator[Ticket]:
        """A place in the queue, for a request that has arrived. `started` is set at its turn."""
        self._make_room(size, size)
        self._check_has_place(ticket := Ticket(size))
        self._held.add(ticket)
        self.waiting.append(ticket)
        try:
            self._start_next()
            yield ticket
        finally:
            self.release(ticket)
            self._held.remove(ticket)

    def release(self, ticket: Ticket) -> None:
        self._leave_express(ticket)
        self._main.discard(ticket)
        if ticket in self.waiting:
            self.waiting.remove(ticket)
        self._start_next()

    async def close(self) -> None:
        """Takes no more requests, and waits for those that it has."""
        self.is_closed = True
        self.transfers.hurry()
        while self._held or self.transfers.under_way:
            await asyncio.sleep(0.02)

    def _bytes_over(self, more: int, whole_size: int) -> int:
        return self.held_bytes + more - self._memory_bytes // 4 - (whole_size <= SMALL_BYTES) * _ROOM_KEPT_FOR_SMALL

    def _make_room(self, more: int, whole_size: int) -> None:
        if (over := self._bytes_over(more, whole_size)) > 0:
            self.transfers.free(over)
            if self._bytes_over(more, whole_size) > 0:
                raise BusyError(_FULL)

    def _check_has_place(self, ticket: Ticket) -> None:
        can_start = (not self.waiting and self._fits_main(ticket)) or (ticket.is_small and self._express_has_room)
        rivals = sum(other.is_small == ticket.is_small for other in self.waiting)
        if not can_start and rivals >= self._max_waiting:
            raise BusyError(_FULL)

    def _fits_main(self, ticket: Ticket) -> bool:
        memory = sum(other.memory for other in (ticket, *self._main))
        return not self._main or (len(self._main) < self._slots and memory <= self._memory_bytes)

    @property
    def _express_has_room(self) -> bool:
        return len(self._express) < self._express_slots

    def _start_next(self) -> None:
        while self.waiting:
            # The main lane goes by arrival, so that letting the smallest pass starves nobody.
            if self._fits_main(ticket := min(self.waiting, key=lambda one: one.arrived_at)):
                self._main.add(ticket)
            elif small := self._next_for_express():
                ticket = small
                self._express[ticket] = asyncio.get_running_loop().call_later(SLICE_SECONDS, self._end_slice, ticket)
            else:
                return
            self.waiting.remove(ticket)
            if ticket.started.is_set():
                ticket.set_paused(False)
            ticket.started.set()

    def _next_for_express(self) -> Ticket | None:
        """New ones first, then whichever was paused longest ago. To make room, it pauses one that is overdue."""
        small = [ticket for ticket in self.waiting if ticket.is_small]
        if not self._express_has_room:
            paused = [ticket for ticket in small if ticket.started.is_set()]
            small = small if len(paused) < self._max_paused else paused  # each keeps its memory
            if not small or not (overdue := next((one for one in self._express if one.is_overdue), None)):
                return None
            self._leave_express(overdue)
            overdue.paused_at, overdue.is_overdue = time.monotonic(), False
            overdue.set_paused(True)
            self.waiting.append(overdue)
        return min(small, key=lambda ticket: (ticket.paused_at, ticket.size), default=None)

    def _end_slice(self, ticket: Ticket) -> None:
        ticket.is_overdue = True
        self._start_next()

    def _leave_express(self, ticket: Ticket) -> None:
        if timer := self._express.pop(ticket, None):
            timer.cancel()
