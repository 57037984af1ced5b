"""The service's end of one worker."""

import asyncio
import pickle
import signal
import socket
from contextlib import suppress
from typing import Any

import psutil

from labelsieve.errors import LabelSieveError
from labelsieve.store import Cache
from labelsieve_service.cache.flights import Flights
from labelsieve_service.errors import FaultError
from labelsieve_service.operating import metrics
from labelsieve_service.work.memory import memory_of
from labelsieve_service.work.queue import Ticket
from labelsieve_service.work.worker import LENGTH, Answer, Job

Content = bytes | bytearray


class WorkerHandle:
    def __init__(self, link: socket.socket, flights: Flights, parts: Cache) -> None:
        link.setblocking(False)
        self._flights, self._parts = flights, parts
        self._link, self._loop = link, asyncio.get_running_loop()
        self._process: psutil.Process | None = None
        self._inherited_bytes = 0
        self.killed_for: LabelSieveError | None = None

    async def run(self, job: Job[Answer], content: Content, ticket: Ticket) -> Answer | LabelSieveError:
        """The job's answer or refusal. After an exception the worker must be closed."""
        try:
            if self._process is None:
                self._process = psutil.Process(*await self._receive())
                self._inherited_bytes = memory_of(self._process)
            await self._send(pickle.dumps(job))
            await self._send(content)
            if isinstance(content, bytearray):
                content.clear()  # or the service would hold it for as long as the work takes
            while True:
                match await self._receive():
                    case "read", "predictions", keys:
                        await self._send(pickle.dumps(await self._flights.read(self, keys), pickle.HIGHEST_PROTOCOL))
                    case "write", "predictions", entries:
                        await self._flights.write(self, entries)
                    case "read", "parts", keys:
                        await self._send(pickle.dumps(await asyncio.to_thread(self._parts.read, keys)))
                    case "write", "parts", entries:
                        await asyncio.to_thread(self._parts.write, entries)
                    case "progress", stage, share:
                        ticket.progress = stage, share
                    case "count", operation, judged, flagged:
                        metrics.ROWS_JUDGED.labels(operation).inc(judged)
                        metrics.ROWS_FLAGGED.labels(operation).inc(flagged)
                    case "outcome", outcome:
                        return outcome  # type: ignore[no-any-return]
        except (ConnectionError, EOFError):
            if self.killed_for:
                return self.killed_for
            raise FaultError("Its worker crashed, or was killed from outside.") from None
        finally:
            self._flights.leave(self)

    @property
    def is_alive(self) -> bool:
        """For an idle worker, which has nothing to say: its socket is readable only once it has died."""
        with suppress(BlockingIOError):
            return bool(self._link.recv(1, socket.MSG_PEEK))
        return True

    def memory(self) -> int:
        return max(0, memory_of(self._process) - self._inherited_bytes) if self._process else 0

    def set_paused(self, is_paused: bool) -> None:
        self._signal(signal.SIGSTOP if is_paused else signal.SIGCONT)

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._link.close()

    def _signal(self, number: signal.Signals) -> None:
        if self._process:
            with suppress(psutil.NoSuchProcess):
                self._process.send_signal(number)

    async def _send(self, content: Content) -> None:
        await self._loop.sock_sendall(self._link, LENGTH.pack(len(content)))
        if content:
            await self._loop.sock_sendall(self._link, content)

    async def _receive(self) -> Any:
        return pickle.loads(await self._read(*LENGTH.unpack(await self._read(LENGTH.size))))

    async def _read(self, size: int) -> bytearray:
        rest = memoryview(content := bytearray(size))
        while rest:
            if not (count := await self._loop.sock_recv_into(self._link, rest)):
                raise EOFError
            rest = rest[count:]
        return content
