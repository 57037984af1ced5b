"""Measuring a process's memory, and handing back what this one no longer uses."""

import ctypes
import gc
from contextlib import suppress

import psutil

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


def memory_of(process: psutil.Process) -> int:
    """Resident bytes, less the libraries' code, which processes share and the system can drop."""
    with suppress(psutil.NoSuchProcess):
        used = process.memory_info()
        return int(used.rss - getattr(used, "shared", 0))
    return 0


def give_back_memory() -> None:
    """glibc would otherwise keep the many small pieces in which large messages arrived."""
    gc.collect()
    if _malloc_trim:
        _malloc_trim(0)
