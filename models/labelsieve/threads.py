"""Parallel work whose answer does not depend on the number of threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import joblib

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def thread_count() -> int:
    """The container's CPU limit, or OMP_NUM_THREADS where that is lower."""
    available: int = joblib.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(available, int(asked))) if asked.isdecimal() else available


def in_parallel(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(work, items))
