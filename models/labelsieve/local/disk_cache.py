"""A cache of embeddings that outlives the process."""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import diskcache
import platformdirs

from labelsieve.arrays import Array
from labelsieve.cache_entries import decode, encode

_MAX_BYTES = 2 * 2**30


def cache_folder() -> Path:
    return Path(os.environ.get("LABELSIEVE_CACHE_DIR") or platformdirs.user_cache_path("labelsieve"))


class DiskCache:
    """A folder that is full or read-only is a miss. A damaged one is also begun afresh."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._store: diskcache.Cache | None = None

    def read(self, keys: Sequence[str]) -> list[Array | None]:
        with self._tolerant():
            return [decode(key, self._opened().get(key)) for key in keys]
        return [None] * len(keys)

    def write(self, entries: Mapping[str, Array]) -> None:
        with self._tolerant(), (store := self._opened()).transact():
            for key, array in entries.items():
                store.set(key, encode(key, array))

    def _opened(self) -> diskcache.Cache:
        if self._store is None:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = diskcache.Cache(self._folder, size_limit=_MAX_BYTES)
        return self._store

    @contextmanager
    def _tolerant(self) -> Iterator[None]:
        with suppress(OSError, sqlite3.Error, diskcache.Timeout):
            try:
                yield
            except sqlite3.DatabaseError as error:
                if type(error) is sqlite3.DatabaseError:  # its subclasses are for locks, space and rights
                    self._store = None
                    shutil.rmtree(self._folder)
