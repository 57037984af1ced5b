"""Keeping the finished parts of a long computation, so that a request that was cut off goes on from them.

A computation asks for its parts in a fixed order, so its own key and a count name each one.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial

from labelsieve.arrays import Array
from labelsieve.cache_entries import packed, unpacked
from labelsieve.progress import steps
from labelsieve.scoped import scoped
from labelsieve.store import Cache, NoCache
from labelsieve.threads import each_in_parallel

_SECONDS_WORTH_KEEPING = 1.0


@dataclass
class _Journal:
    store: Cache
    key: str
    count: int = 0
    may_have_more: bool = True
    started: float = field(default_factory=time.monotonic)
    unsaved: dict[str, Array] = field(default_factory=dict)


_store: ContextVar[Cache | None] = ContextVar("store", default=None)
_journal: ContextVar[_Journal | None] = ContextVar("journal", default=None)


def keeping_parts_in(store: Cache) -> AbstractContextManager[None]:
    return scoped(_store, None if isinstance(store, NoCache) else store)


def resumable(key: str) -> AbstractContextManager[None]:
    store = _store.get()
    return scoped(_journal, None if store is None else _Journal(store, key))


def kept_part(compute: Callable[[], Sequence[Array]]) -> Sequence[Array]:
    """`compute` must return all that later work needs of it. Parts within it are not kept on their own."""
    if (journal := _journal.get()) is None:
        return compute()
    journal.count += 1
    key = f"{journal.key}:{journal.count}"
    if journal.may_have_more and (found := journal.store.read([key])[0]) is not None:
        return list(unpacked(found).values())
    journal.may_have_more = False
    with scoped(_journal, None):
        arrays = compute()
    journal.unsaved[key] = packed({str(at): array for at, array in enumerate(arrays)})
    if journal.count > len(journal.unsaved) or time.monotonic() > journal.started + _SECONDS_WORTH_KEEPING:
        journal.store.write(journal.unsaved)
        journal.unsaved = {}
    return arrays


def kept_parts(name: str, compute: Callable[[int], Sequence[Array]], count: int) -> list[Sequence[Array]]:
    """`count` parts that are computed side by side, as the steps of a stage."""
    missing: Iterator[Sequence[Array]] | None = None

    def next_missing(at: int) -> Sequence[Array]:
        nonlocal missing
        missing = missing or each_in_parallel(compute, range(at, count))  # after one miss, all are misses
        return next(missing)

    return [kept_part(partial(next_missing, at)) for at in steps(name, range(count))]
