"""Which requests may wait, and which runs next."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from labelsieve_service.errors import BusyError, StoppingError

SMALL_BYTES = 256 * 2**10
_ROOM_KEPT_FOR_SMALL = 32 * 2**20
# A guess, for deciding what may run side by side. The pool measures what a request really takes.
_MEMORY_PER_BYTE, _MEMORY_AT_LEAST = 10, 64 * 2**20
_FULL = "The service's queue is full; try again shortly."


@dataclass(eq=False)
class Ticket:
    size: int = 0
    started: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_small(self) -> bool:
        return self.size <= SMALL_BYTES

    @property
    def memory(self) -> int:
        return _MEMORY_AT_LEAST + _MEMORY_PER_BYTE * self.size


class WorkQueue:
    """Requests run in the order of their arrival, one for each CPU. Small ones also have a lane of their own."""

    def __init__(self, cpus: int, max_waiting: int, memory_bytes: int) -> None:
        self._slots, self._express_slots = cpus, max(1, cpus // 4)
        self._max_waiting, self._memory_bytes = max_waiting, memory_bytes
        self._held: set[Ticket] = set()
        self._main: set[Ticket] = set()
        self._express: set[Ticket] = set()
        self.waiting: list[Ticket] = []
        self.is_closed = False

    @property
    def running(self) -> int:
        return len(self._main) + len(self._express)

    @property
    def held_bytes(self) -> int:
        return sum(ticket.size for ticket in self._held)

    @contextmanager
    def ticket(self, size: int) -> Iterator[Ticket]:
        """Taken before a body is read, so that a request with no hope of a place costs no memory."""
        if self.is_closed:
            raise StoppingError
        ticket = Ticket()
        self._held.add(ticket)
        try:
            self.grow(ticket, size)
            self._check_has_place(ticket)
            yield ticket
        finally:
            for tickets in (self._held, self._main, self._express, self.waiting):
                if ticket in tickets:
                    tickets.remove(ticket)
            self._start_next()

    def grow(self, ticket: Ticket, size: int) -> None:
        if size <= ticket.size:
            return
        ticket.size = size
        if self.held_bytes > self._memory_bytes // 4 + ticket.is_small * _ROOM_KEPT_FOR_SMALL:
            raise BusyError(_FULL)

    async def turn(self, ticket: Ticket) -> None:
        self._check_has_place(ticket)
        self.waiting.append(ticket)
        self._start_next()
        await ticket.started.wait()

    async def close(self) -> None:
        """Takes no more requests, and waits for those that it has."""
        self.is_closed = True
        while self._held:
            await asyncio.sleep(0.02)

    def _check_has_place(self, ticket: Ticket) -> None:
        can_start = (not self.waiting and self._fits_main(ticket)) or self._fits_express(ticket)
        rivals = sum(other.is_small == ticket.is_small for other in self.waiting)
        if not can_start and rivals >= self._max_waiting:
            raise BusyError(_FULL)

    def _fits_main(self, ticket: Ticket) -> bool:
        memory = sum(other.memory for other in (ticket, *self._main))
        return not self._main or (len(self._main) < self._slots and memory <= self._memory_bytes)

    def _fits_express(self, ticket: Ticket) -> bool:
        return ticket.is_small and len(self._express) < self._express_slots

    def _start_next(self) -> None:
        while self.waiting:
            # The main lane goes by arrival, so that letting the smallest pass starves nobody.
            first, smallest = self.waiting[0], min(self.waiting, key=lambda ticket: ticket.size)
            if self._fits_main(first):
                ticket, lane = first, self._main
            elif self._fits_express(smallest):
                ticket, lane = smallest, self._express
            else:
                return
            self.waiting.remove(ticket)
            lane.add(ticket)
            ticket.started.set()
