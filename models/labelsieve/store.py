"""Where cached arrays are kept."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from labelsieve.arrays import Array


class Cache(Protocol):
    """A store that may forget anything and never fails."""

    def read(self, keys: Sequence[str]) -> list[Array | None]: ...

    def write(self, entries: Mapping[str, Array]) -> None: ...


class NoCache:
    def read(self, keys: Sequence[str]) -> list[Array | None]:
        return [None] * len(keys)

    def write(self, entries: Mapping[str, Array]) -> None:
        pass
