"""The default cache: bounded, and private to one process."""

import threading
from collections.abc import Mapping, Sequence

from cachetools import LRUCache

from labelsieve.arrays import Array

# The key and the array's header outweigh the few numbers of one image.
_BYTES_AROUND_AN_ENTRY = 400


class MemoryCache:
    def __init__(self, max_bytes: int) -> None:
        self._entries: LRUCache[str, Array] = LRUCache(max_bytes, getsizeof=_size_of)
        self._lock = threading.Lock()

    def read(self, keys: Sequence[str]) -> list[Array | None]:
        with self._lock:
            return [self._entries.get(key) for key in keys]

    def write(self, entries: Mapping[str, Array]) -> None:
        with self._lock:
            for key, array in entries.items():
                if _size_of(array) <= self._entries.maxsize:
                    self._entries[key] = array.copy()
                    self._entries[key].flags.writeable = False


def _size_of(array: Array) -> int:
    return array.nbytes + _BYTES_AROUND_AN_ENTRY
