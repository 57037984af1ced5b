"""Parallel work whose answer does not depend on the number of threads."""

import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from labelsieve.cgroup import cpu_limit

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def thread_count() -> int:
    """The container's CPU limit, or OMP_NUM_THREADS where that is lower."""
    available = _usable_cpus()
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(available, int(asked))) if asked.isdecimal() else available


@cache
def _usable_cpus() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(allowed, cpu_limit()))


def in_parallel(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    return list(each_in_parallel(work, items))


def each_in_parallel(work: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
    """In order, each as soon as it is ready."""
    if (threads := thread_count()) == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items)


class _SingleThreadedBlas:
    """BLAS sums in an order that follows its threads. Its limit is global, so overlapping calls share one.

    threadpoolctl lets only the thread that set a limit lift it, so a thread of its own holds it for as long as needed.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._holder, self._limit = ThreadPoolExecutor(1), ExitStack()
                blas = _thread_pools().select(user_api="blas")
                self._holder.submit(lambda: self._limit.enter_context(blas.limit(limits=1))).result()
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._holder.submit(self._limit.close).result()
                self._holder.shutdown()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


single_threaded_blas = _SingleThreadedBlas()
