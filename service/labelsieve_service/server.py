"""One process that serves gRPC and REST on one event loop, with workers behind it."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import Iterator
from functools import partial

import uvicorn
from grpc_health.v1 import health

from labelsieve.cache import ENCODING, PREDICTING, TEXT_ENCODING
from labelsieve.store import Cache
from labelsieve_service.cache.flights import Flights
from labelsieve_service.cache.memory import MemoryCache
from labelsieve_service.cache.shared import RedisCache
from labelsieve_service.errors import StartError
from labelsieve_service.grpc_api.servicer import create_server
from labelsieve_service.listener import listen
from labelsieve_service.model_folder import ModelFolder
from labelsieve_service.operating.capacity import Capacity
from labelsieve_service.operating.keys import Keys
from labelsieve_service.operating.logs import log_as_json
from labelsieve_service.operating.tls import Certificate
from labelsieve_service.rest_api.app import create_app
from labelsieve_service.settings import Settings
from labelsieve_service.work.pool import Pool
from labelsieve_service.work.queue import WorkQueue
from labelsieve_service.work.spawner import Spawner
from labelsieve_service.work.worker import serve_jobs

# Whoever sent SIGTERM decides how long to wait for the work, and then sends SIGKILL.
_DRAIN_SECONDS = 24 * 3600
_SECONDS_TO_SEND_ANSWERS = 60
# Longer than the usual proxies keep an idle connection, so that they are the ones to close it.
_KEEP_ALIVE_SECONDS = 75

logger = logging.getLogger(__name__)


class _HttpServer(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # `_serve` handles the signals, for both transports


def run(settings: Settings) -> None:
    """Serves until SIGINT or SIGTERM, then finishes the requests that it has."""
    log_as_json(settings.log_level)
    keys, certificate, capacity = Keys(settings), Certificate.of(settings), Capacity.of(settings)
    cache = _cache_for(settings, capacity)
    for computation in (PREDICTING, ENCODING, TEXT_ENCODING):
        computation.key()  # reads the code now, while the files on disk are the ones that are loaded
    spawner = Spawner(partial(serve_jobs, models=ModelFolder(settings.model_dir), limits=capacity.limits))
    queue = WorkQueue(capacity.cpus, settings.max_queue, capacity.memory_bytes)
    pool = Pool(spawner, queue, Flights(cache), capacity.memory_bytes)
    asyncio.run(_serve(settings, capacity, keys, certificate, pool, spawner))


async def _serve(
    settings: Settings, capacity: Capacity, keys: Keys, certificate: Certificate | None, pool: Pool, spawner: Spawner
) -> None:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, _stop, stopping, number)
    spawner.control.setblocking(False)
    spawner_died = asyncio.create_task(loop.sock_recv(spawner.control, 1))
    spawner_died.add_done_callback(lambda _: stopping.set())

    grpc_health = health.aio.HealthServicer()
    grpc_server = create_server(pool, keys, grpc_health, capacity.request_bytes)
    http = uvicorn.Config(
        create_app(pool, keys, capacity.request_bytes),
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SECONDS_TO_SEND_ANSWERS,
    )
    http.load()
    http.ssl = certificate.for_http() if certificate else None
    http_server = _HttpServer(http)

    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    listener = listen(settings.host, settings.http_port, "--http-port")
    listen(settings.host, settings.grpc_port, "--grpc-port").close()  # gRPC's own failure does not say why
    if certificate:
        grpc_port = grpc_server.add_secure_port(f"{host}:{settings.grpc_port}", certificate.for_grpc())
    else:
        grpc_port = grpc_server.add_insecure_port(f"{host}:{settings.grpc_port}")
    await grpc_server.start()
    http_serving = asyncio.create_task(http_server.serve([listener]))
    url = f"{'https' if certificate else 'http'}://{host}:{listener.getsockname()[1]}"
    print(f"labelsieve is serving REST at {url} and gRPC at {host}:{grpc_port}", flush=True)
    sizes = {"memory_mb": capacity.memory_bytes // 2**20, "request_mb": capacity.request_bytes // 2**20}
    logger.info("The service has started.", extra={"fields": {"cpus": capacity.cpus, **sizes}})

    await stopping.wait()
    logger.info("The service is finishing its requests, and will then stop.")
    await grpc_health.enter_graceful_shutdown()
    # HTTP stays open meanwhile, so that /readyz can say no and /healthz yes.
    grpc_stopping = asyncio.create_task(grpc_server.stop(_DRAIN_SECONDS))
    await pool.queue.close()
    http_server.should_exit = True
    await asyncio.gather(grpc_server.stop(_SECONDS_TO_SEND_ANSWERS), grpc_stopping, http_serving)
    if spawner_died.done():
        raise StartError("The process that starts the workers was killed; start the service again.")


def _stop(stopping: asyncio.Event, number: signal.Signals) -> None:
    stopping.set()
    if number == signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)  # a second Ctrl-C does not wait


def _cache_for(settings: Settings, capacity: Capacity) -> Cache:
    if not settings.redis_url:
        return MemoryCache(capacity.cache_bytes)
    try:
        return RedisCache(settings.redis_url, settings.cache_ttl, settings.redis_password)
    except ValueError:
        raise StartError("--redis-url is not a Redis URL; write it as redis://HOST:6379/0.") from None
