"""A worker process: it runs one job at a time, and reaches the cache through the service.

Both ends of its socket are this program, so they speak pickle, each message behind its length.
"""

import logging
import os
import pickle
import socket
import struct
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from labelsieve.arrays import Array
from labelsieve.context import Context
from labelsieve.errors import LabelSieveError, TooLargeError
from labelsieve.limits import Limits
from labelsieve.store import NoCache
from labelsieve_service.core import Core
from labelsieve_service.errors import FaultError
from labelsieve_service.model_folder import ModelFolder
from labelsieve_service.operating.logs import trace_of

Answer = TypeVar("Answer")
# It is given the request's body, which it may empty. It must be picklable: a module's function, or a partial of one.
Job = Callable[[Core, bytearray], Answer]

LENGTH = struct.Struct("<Q")
NEEDS_MORE_MEMORY = "The request needs more memory than the service has; send less at a time, or give it more."


class _Service:
    def __init__(self, link: socket.socket) -> None:
        self._link, self._reader = link, link.makefile("rb")
        self.told: tuple[str, float] | None = None

    def send(self, *message: object) -> None:
        content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        self._link.sendall(LENGTH.pack(len(content)))
        self._link.sendall(content)

    def receive(self) -> bytearray:
        content = bytearray(*LENGTH.unpack(self._reader.read(LENGTH.size)))
        self._reader.readinto(content)
        return content

    def count(self, operation: str, judged: int, flagged: int) -> None:
        self.send("count", operation, judged, flagged)

    def tell(self, stage: str, done: int, total: int) -> None:
        progress = stage, round(done / max(1, total), 2)
        if progress != self.told:
            self.told = progress
            self.send("progress", *progress)


@dataclass(frozen=True)
class _Store:
    service: _Service
    name: str

    def read(self, keys: Sequence[str]) -> list[Array | None]:
        self.service.send("read", self.name, keys)
        found: list[Array | None] = pickle.loads(self.service.receive())
        return found

    def write(self, entries: Mapping[str, Array]) -> None:
        self.service.send("write", self.name, entries)


def serve_jobs(link: socket.socket, models: ModelFolder, limits: Limits, keeps_parts: bool) -> None:
    # The libraries' warnings quote the data that they are about.
    logging.disable()
    warnings.simplefilter("ignore")
    service = _Service(link)
    parts = _Store(service, "parts") if keeps_parts else NoCache()
    context = Context(cache=_Store(service, "predictions"), parts=parts, limits=limits, progress=service.tell)
    core = Core(context, models, service.count)
    service.send(os.getpid())
    while True:
        service.told = None
        service.send("outcome", _outcome(pickle.loads(service.receive()), core, service.receive()))


def _outcome(job: Job[Any], core: Core, content: bytearray) -> object:
    try:
        return job(core, content)
    except LabelSieveError as error:
        return error
    except MemoryError:
        return TooLargeError(NEEDS_MORE_MEMORY)
    except Exception as error:
        return FaultError(trace_of(error))
