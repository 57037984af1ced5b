"""The threads that compute, so that the event loop stays free for health checks and new requests."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from labelsieve_service.errors import BusyError

Answer = TypeVar("Answer")


class Workers:
    def __init__(self, threads: int, max_queue: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="worker")
        self._places = threading.BoundedSemaphore(threads + max_queue)

    async def run(self, work: Callable[[], Answer]) -> Answer:
        if not self._places.acquire(blocking=False):
            raise BusyError("The service's queue is full; try again shortly.")
        future = self._pool.submit(work)
        # The place is held until the work ends, which can be after its caller has left.
        future.add_done_callback(lambda _: self._places.release())
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
