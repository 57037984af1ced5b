"""The cache in Redis. Whatever goes wrong with it is a miss, and costs a request less than a second."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from labelsieve.arrays import Array
from labelsieve.cache_entries import decode, encode
from labelsieve_service.operating import metrics

KEY_PREFIX = "labelsieve:1:"
MAX_ENTRY_BYTES = 128 * 2**20
# A request reads once and writes once.
WAIT_SECONDS = 0.4
REST_SECONDS = 2.0
_SOCKET_SECONDS = 5.0

logger = logging.getLogger(__name__)


class RedisCache:
    def __init__(self, url: str, ttl_seconds: int, password: str | None = None) -> None:
        self._redis = redis.Redis.from_url(
            url,
            password=password,
            socket_timeout=_SOCKET_SECONDS,
            socket_connect_timeout=_SOCKET_SECONDS,
            # One retry replaces a connection that a restart of Redis left dead.
            retry=Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
        )
        self._ttl_seconds = ttl_seconds
        # Socket timeouts bound neither a name look-up nor a slow trickle, so the talking is done on other threads.
        self._talkers = ThreadPoolExecutor(8, thread_name_prefix="redis")
        self._resting_until = 0.0

    def read(self, keys: Sequence[str]) -> list[Array | None]:
        values = self._attempt(lambda: self._redis.mget([KEY_PREFIX + key for key in keys])) if keys else []
        if not isinstance(values, list) or len(values) != len(keys):
            return [None] * len(keys)
        return [decode(key, value) for key, value in zip(keys, values, strict=True)]

    def write(self, entries: Mapping[str, Array]) -> None:
        def store() -> None:
            pipeline = self._redis.pipeline(transaction=False)
            for key, array in entries.items():
                if array.nbytes <= MAX_ENTRY_BYTES:
                    pipeline.set(KEY_PREFIX + key, encode(key, array), ex=self._ttl_seconds)
            # A Redis that is full or read-only can still be read.
            pipeline.execute(raise_on_error=False)

        self._attempt(store)

    def _attempt(self, talk: Callable[[], Any]) -> Any:
        if time.monotonic() < self._resting_until:
            return None
        future = self._talkers.submit(talk)
        try:
            return future.result(WAIT_SECONDS)
        except Exception as error:  # a broken peer can make the parser raise anything
            future.cancel()
            metrics.REDIS_FAILURES.inc()
            self._resting_until = time.monotonic() + REST_SECONDS
            logger.warning("Redis failed (%s); computing without it for %g s.", type(error).__name__, REST_SECONDS)
            return None
