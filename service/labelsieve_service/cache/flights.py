"""The service's side of the cache, where requests that need the same predictions compute them once."""

import asyncio
from collections.abc import Mapping, Sequence

from labelsieve.arrays import Array
from labelsieve.store import Cache
from labelsieve_service.operating import metrics

_Found = list[Array | None]


class Flights:
    """The first request to read some keys leads. Others that read the same keys wait for what it writes."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._results: dict[tuple[str, ...], asyncio.Future[_Found | None]] = {}
        self._led: dict[object, tuple[tuple[str, ...], _Found]] = {}

    async def read(self, reader: object, keys: Sequence[str]) -> _Found:
        self.leave(reader)
        flight, found = tuple(keys), None
        while found is None and flight in self._results:
            found = await asyncio.shield(self._results[flight])
        if found is None:
            found = [None] * len(keys)
            self._results[flight] = asyncio.get_running_loop().create_future()
            self._led[reader] = flight, found
            found[:] = await asyncio.to_thread(self._cache.read, keys)
            if all(array is not None for array in found):
                self._hand_over(reader, found)
        misses = sum(array is None for array in found)
        metrics.CACHE_MISSES.inc(misses)
        metrics.CACHE_HITS.inc(len(found) - misses)
        return found

    async def write(self, reader: object, entries: Mapping[str, Array]) -> None:
        await asyncio.to_thread(self._cache.write, entries)
        # Handed over directly, so that it works with the cache off or down.
        if reader in self._led:
            self._hand_over(reader, [entries.get(key, array) for key, array in zip(*self._led[reader], strict=True)])

    def leave(self, reader: object) -> None:
        """If this reader was leading, one of those that wait takes over."""
        if reader in self._led:
            self._hand_over(reader, None)

    def _hand_over(self, reader: object, found: _Found | None) -> None:
        self._results.pop(self._led.pop(reader)[0]).set_result(found)
