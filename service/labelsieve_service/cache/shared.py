"""The cache in Redis or Redis Cluster. Whatever goes wrong with it is a miss."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.exceptions import MovedError
from redis.retry import Retry

from labelsieve.arrays import Array
from labelsieve.cache_entries import decode, encode
from labelsieve_service.operating import metrics

KEY_PREFIX = "labelsieve:1:"
MAX_ENTRY_BYTES = 128 * 2**20
# Each exchange has the same time, so a large entry travels in pieces, and many small ones in batches.
WAIT_SECONDS = 0.4
PIECE_BYTES, _KEYS_A_BATCH = 512 * 2**10, 128
REST_SECONDS = 2.0
_SOCKET_SECONDS = 5.0

_Command = tuple[str | int | bytes, ...]

logger = logging.getLogger(__name__)


class RedisLink:
    def __init__(self, url: str, password: str | None = None) -> None:
        self._url = url
        self._options: dict[str, Any] = {
            "password": password,
            "socket_timeout": _SOCKET_SECONDS,
            "socket_connect_timeout": _SOCKET_SECONDS,
            # One retry replaces a connection that a restart of Redis left dead.
            "retry": Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
        }
        self._redis: redis.Redis | redis.RedisCluster = redis.Redis.from_url(url, **self._options)
        # Socket timeouts bound neither a name look-up nor a slow trickle, so the talking is done on other threads.
        self._talkers = ThreadPoolExecutor(8, thread_name_prefix="redis")
        self._resting_until = 0.0

    def exchange(self, commands: Sequence[_Command]) -> list[Any]:
        """Each command's reply or refusal. If Redis fails or is late, None for each, and it is left alone a while."""
        if time.monotonic() >= self._resting_until:
            future = self._talkers.submit(self._talk, commands)
            try:
                return future.result(WAIT_SECONDS)
            except Exception as error:  # a broken peer can make the parser raise anything
                future.cancel()
                metrics.REDIS_FAILURES.inc()
                self._resting_until = time.monotonic() + REST_SECONDS
                logger.warning("Redis failed (%s); computing without it for %g s.", type(error).__name__, REST_SECONDS)
        return [None] * len(commands)

    def _talk(self, commands: Sequence[_Command]) -> list[Any]:
        client = self._redis
        with client.pipeline(transaction=False) as pipeline:
            for command in commands:
                pipeline.execute_command(*command)
            replies: list[Any] = pipeline.execute(raise_on_error=False)
        if isinstance(client, redis.Redis) and any(isinstance(reply, MovedError) for reply in replies):
            self._redis = redis.RedisCluster.from_url(self._url, require_full_coverage=False, **self._options)
            return self._talk(commands)
        return replies


@dataclass(frozen=True)
class RedisCache:
    link: RedisLink
    ttl_seconds: int

    def read(self, keys: Sequence[str]) -> list[Array | None]:
        found = []
        for at in range(0, len(keys), _KEYS_A_BATCH):
            batch = keys[at : at + _KEYS_A_BATCH]
            starts = self.link.exchange([_read_piece(key, 0) for key in batch])
            found += [decode(key, self._whole(key, start)) for key, start in zip(batch, starts, strict=True)]
        return found

    def write(self, entries: Mapping[str, Array]) -> None:
        for commands in self._batches_to_write(entries):
            replies = self.link.exchange(commands)
            # A Redis that is full or read-only can still be read, so it gets no rest.
            if refusal := next((reply for reply in replies if isinstance(reply, Exception)), None):
                metrics.REDIS_FAILURES.inc()
                logger.warning("Redis refused a write (%s).", type(refusal).__name__)
            if refusal or None in replies:
                return

    def _whole(self, key: str, piece: object) -> bytes:
        pieces: list[bytes] = []
        while isinstance(piece, bytes):
            pieces.append(piece)
            if len(piece) < PIECE_BYTES or len(pieces) * PIECE_BYTES > MAX_ENTRY_BYTES + PIECE_BYTES:
                break
            [piece] = self.link.exchange([_read_piece(key, len(pieces) * PIECE_BYTES)])
        return b"".join(pieces)

    def _batches_to_write(self, entries: Mapping[str, Array]) -> Iterator[list[_Command]]:
        """An entry that is read half written fails its checksum."""
        batch: list[_Command] = []
        size = 0
        for key, array in entries.items():
            content, name = encode(key, array) if array.nbytes <= MAX_ENTRY_BYTES else b"", KEY_PREFIX + key
            for at in range(0, len(content), PIECE_BYTES):
                piece = content[at : at + PIECE_BYTES]
                if at:  # an entry that was evicted meanwhile would come back with no time to live
                    batch += [("SETRANGE", name, at, piece), ("EXPIRE", name, self.ttl_seconds)]
                else:
                    batch.append(("SET", name, piece, "EX", self.ttl_seconds))
                if (size := size + len(piece)) >= PIECE_BYTES or len(batch) >= _KEYS_A_BATCH:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch


def _read_piece(key: str, start: int) -> _Command:
    return "GETRANGE", KEY_PREFIX + key, start, start + PIECE_BYTES - 1
