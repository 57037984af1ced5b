"""Running jobs on workers, within the service's memory."""

import asyncio
import logging

import psutil

from labelsieve.errors import LabelSieveError, TooLargeError
from labelsieve_service.cache.flights import Flights
from labelsieve_service.errors import BusyError
from labelsieve_service.operating import metrics
from labelsieve_service.work.handle import Content, WorkerHandle, memory_of
from labelsieve_service.work.queue import Ticket, WorkQueue
from labelsieve_service.work.spawner import Spawner
from labelsieve_service.work.worker import NEEDS_MORE_MEMORY, Answer, Job

_SECONDS_BETWEEN_LOOKS = 0.02
# A worker keeps its models loaded between jobs. One that keeps more than this is replaced.
_MOST_IDLE_BYTES = 512 * 2**20

logger = logging.getLogger(__name__)


class Pool:
    def __init__(self, spawner: Spawner, queue: WorkQueue, flights: Flights, memory_bytes: int) -> None:
        self.queue = queue
        self._spawner, self._flights, self._memory_bytes = spawner, flights, memory_bytes
        self._idle: list[WorkerHandle] = []
        self._busy: set[WorkerHandle] = set()
        self._next_look: asyncio.TimerHandle | None = None
        self._service = psutil.Process()
        metrics.QUEUE_WAITING.set_function(lambda: len(queue.waiting))
        metrics.QUEUE_RUNNING.set_function(lambda: queue.running)
        metrics.QUEUE_BYTES.set_function(lambda: queue.held_bytes)
        metrics.MEMORY_BYTES.set_function(self._memory)

    async def run(self, ticket: Ticket, job: Job[Answer], content: Content) -> Answer:
        """Cancelling this stops the work at once."""
        await self.queue.turn(ticket)
        worker = self._free_worker()
        self._busy.add(worker)
        self._look_soon()
        try:
            outcome = await worker.run(job, content, self._flights)
        except BaseException:
            worker.close()
            raise
        finally:
            self._busy.remove(worker)
        if worker.killed_for or worker.memory() > _MOST_IDLE_BYTES:
            worker.close()
        else:
            self._idle.append(worker)
        if isinstance(outcome, LabelSieveError):
            try:
                raise outcome
            finally:
                del outcome  # or its traceback and this frame would keep each other, and the body, alive
        return outcome

    def _free_worker(self) -> WorkerHandle:
        while self._idle:
            if (worker := self._idle.pop()).is_alive:
                return worker
            worker.close()
        return WorkerHandle(self._spawner.spawn())

    def _working(self) -> list[WorkerHandle]:
        return [worker for worker in self._busy if not worker.killed_for]

    def _memory(self) -> int:
        return memory_of(self._service) + sum(worker.memory() for worker in (*self._idle, *self._working()))

    def _look_soon(self) -> None:
        if self._busy and self._next_look is None:
            self._next_look = asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self._keep_within_memory)

    def _keep_within_memory(self) -> None:
        """One request is refused, where the system would kill the whole container."""
        self._next_look = None
        self._look_soon()
        while self._idle and self._memory() > self._memory_bytes:
            self._idle.pop(0).close()
        if (working := self._working()) and (used := self._memory()) > self._memory_bytes:
            largest = max(working, key=WorkerHandle.memory)
            others = sum(worker.memory() for worker in working if worker is not largest)
            would_fit_alone = others > 0.1 * used or bool(self.queue.waiting and largest.memory() < 0.5 * used)
            largest.killed_for = (
                BusyError("The service's memory is taken up by other requests; try again shortly.")
                if would_fit_alone
                else TooLargeError(NEEDS_MORE_MEMORY)
            )
            largest.kill()
            logger.warning("A request was stopped, because the service reached %d MiB.", self._memory_bytes // 2**20)
