"""Running jobs on workers, within the service's memory."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import psutil

from labelsieve.errors import LabelSieveError, TooLargeError
from labelsieve.store import Cache
from labelsieve_service.cache.flights import Flights
from labelsieve_service.errors import BusyError
from labelsieve_service.operating import logs, metrics
from labelsieve_service.work.handle import Content, WorkerHandle
from labelsieve_service.work.memory import give_back_memory, memory_of
from labelsieve_service.work.queue import Ticket, WorkQueue
from labelsieve_service.work.spawner import Spawner
from labelsieve_service.work.transfers import Transfer
from labelsieve_service.work.worker import NEEDS_MORE_MEMORY, Answer, Job

_SECONDS_BETWEEN_LOOKS = 0.02
_SECONDS_BETWEEN_TRIMS = 0.25
# A worker keeps its models loaded between jobs. One that keeps more than this is replaced.
_MOST_IDLE_BYTES = 512 * 2**20
_BYTES_WORTH_A_TRIM = 16 * 2**20

logger = logging.getLogger(__name__)


class Pool:
    def __init__(self, spawner: Spawner, queue: WorkQueue, flights: Flights, parts: Cache, memory_bytes: int) -> None:
        self.queue = queue
        self._spawner, self._flights, self._parts, self._memory_bytes = spawner, flights, parts, memory_bytes
        self._idle: list[WorkerHandle] = []
        self._busy: dict[WorkerHandle, tuple[Ticket, str | None]] = {}
        self._unmeasured: set[Transfer] = set()
        self._next_trim: asyncio.TimerHandle | None = None
        self._next_look: asyncio.TimerHandle | None = None
        self._service, self._trimmed_at = psutil.Process(), 0.0
        self._bytes_at_start = memory_of(self._service)
        metrics.QUEUE_WAITING.set_function(lambda: len(queue.waiting))
        metrics.QUEUE_RUNNING.set_function(lambda: queue.running)
        metrics.QUEUE_BYTES.set_function(lambda: queue.held_bytes)
        metrics.MEMORY_BYTES.set_function(self._memory)

    async def run(self, ticket: Ticket, job: Job[Answer], content: Content) -> Answer:
        """Cancelling this stops the work at once."""
        await ticket.started.wait()
        worker = self._free_worker()
        ticket.set_paused, ticket.progress = worker.set_paused, ("Reading", 0.0)
        self._busy[worker] = ticket, logs.request_id.get()
        self._look_soon()
        try:
            outcome = await worker.run(job, content, ticket)
        except BaseException:
            worker.close()
            raise
        finally:
            del self._busy[worker]
            self.queue.release(ticket)
            if ticket.size > _BYTES_WORTH_A_TRIM:
                self._trim_later()
        if worker.killed_for or worker.memory() > _MOST_IDLE_BYTES or len(self._idle) >= self.queue.slots:
            worker.close()
        else:
            worker.set_paused(False)  # its answer may have crossed with a pause
            self._idle.append(worker)
        if isinstance(outcome, LabelSieveError):
            raise type(outcome)(*outcome.args)  # a copy, or this frame and its traceback would keep the body alive
        return outcome

    @asynccontextmanager
    async def unmeasured_body(self, seconds: float) -> AsyncIterator[None]:
        """For a message that shows only in the service's memory until all of it has arrived."""
        async with self.queue.transfers.open(seconds=seconds) as transfer:
            self._unmeasured.add(transfer)
            self._look_soon()
            try:
                yield
            finally:
                self._unmeasured.remove(transfer)

    def _free_worker(self) -> WorkerHandle:
        while self._idle:
            if (worker := self._idle.pop()).is_alive:
                return worker
            worker.close()
        return WorkerHandle(self._spawner.spawn(), self._flights, self._parts)

    def _working(self) -> list[WorkerHandle]:
        return [worker for worker in self._busy if not worker.killed_for]

    def _memory(self) -> int:
        return memory_of(self._service) + sum(worker.memory() for worker in (*self._idle, *self._working()))

    def _trim(self) -> None:
        if time.monotonic() > self._trimmed_at + _SECONDS_BETWEEN_TRIMS:
            give_back_memory()
            self._trimmed_at = time.monotonic()

    def _trim_later(self) -> None:
        if self._next_trim:
            self._next_trim.cancel()
        self._next_trim = asyncio.get_running_loop().call_later(1, give_back_memory)

    def _look_soon(self) -> None:
        if (self._busy or self._unmeasured) and self._next_look is None:
            self._next_look = asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self._keep_within_memory)

    def _keep_within_memory(self) -> None:
        """One request is refused, where the system would kill the whole container."""
        self._next_look = None
        self._look_soon()
        self._refuse_unmeasured_bodies()
        if (excess := self._memory() - self._memory_bytes) <= 0:
            return
        if self.queue.transfers.lagging_bytes():
            self.queue.transfers.free(excess)
            return
        self._trim()
        while self._idle and self._memory() > self._memory_bytes:
            self._idle.pop(0).close()
        if (working := self._working()) and (used := self._memory()) > self._memory_bytes:
            largest = max(working, key=WorkerHandle.memory)
            ticket, request_id = self._busy[largest]
            is_to_blame = self._bytes_at_start + ticket.size + largest.memory() > 0.8 * used
            largest.killed_for = TooLargeError(NEEDS_MORE_MEMORY) if is_to_blame else BusyError.for_memory()
            largest.kill()
            fields = {"request_id": request_id, "memory_mb": used // 2**20}
            logger.warning("A request was stopped, because memory ran short.", extra={"fields": fields})

    def _refuse_unmeasured_bodies(self) -> None:
        most = self._bytes_at_start + self._memory_bytes // 2
        slow = [one for one in self._unmeasured if time.monotonic() > one.started + _SECONDS_BETWEEN_LOOKS]
        if slow and memory_of(self._service) > most:
            self._trim()
            for transfer in slow if memory_of(self._service) > most else ():
                self.queue.transfers.drop(transfer)
                self._trim_later()
