"""A cache of embeddings that outlives the process."""

import os
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import diskcache
import platformdirs

from labelsieve.arrays import Array
from labelsieve.cache_entries import decode, encode

_MAX_BYTES = 2 * 2**30
_FAULTS = (OSError, sqlite3.Error, diskcache.Timeout)


def cache_folder() -> Path:
    return Path(os.environ.get("LABELSIEVE_CACHE_DIR") or platformdirs.user_cache_path("labelsieve"))


class DiskCache:
    """A folder that is full, read-only or damaged is a miss."""

    def __init__(self, folder: Path) -> None:
        self._store: diskcache.Cache | None = None
        with suppress(*_FAULTS):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = diskcache.Cache(folder, size_limit=_MAX_BYTES)

    def read(self, keys: Sequence[str]) -> list[Array | None]:
        with suppress(*_FAULTS):
            if self._store is not None:
                return [decode(key, self._store.get(key)) for key in keys]
        return [None] * len(keys)

    def write(self, entries: Mapping[str, Array]) -> None:
        with suppress(*_FAULTS):
            if self._store is not None:
                with self._store.transact():
                    for key, array in entries.items():
                        self._store.set(key, encode(key, array))
