"""One process that serves gRPC and REST on one event loop, with workers behind it."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import Iterator
from functools import partial

import uvicorn

from labelsieve.cache import ENCODING, PREDICTING, TEXT_ENCODING
from labelsieve.store import Cache, NoCache
from labelsieve_service.cache.flights import Flights
from labelsieve_service.cache.memory import MemoryCache
from labelsieve_service.cache.shared import RedisCache, RedisLink
from labelsieve_service.errors import StartError
from labelsieve_service.grpc_api.server import create_server
from labelsieve_service.intake import allow_connections
from labelsieve_service.listener import listen
from labelsieve_service.model_folder import ModelFolder
from labelsieve_service.operating.capacity import Capacity
from labelsieve_service.operating.keys import Keys
from labelsieve_service.operating.logs import log_as_json
from labelsieve_service.operating.tls import Certificate
from labelsieve_service.rest_api.app import create_app
from labelsieve_service.rest_api.connections import accept_connections
from labelsieve_service.rest_api.early_answers import DiscardUnreadBody
from labelsieve_service.rest_api.other_sites import RefuseOtherSites
from labelsieve_service.settings import Settings
from labelsieve_service.work.pool import Pool
from labelsieve_service.work.queue import WorkQueue
from labelsieve_service.work.spawner import Spawner
from labelsieve_service.work.worker import serve_jobs

# Whoever sent SIGTERM decides how long to wait for the work, and then sends SIGKILL.
_DRAIN_SECONDS = 24 * 3600
# Once the queue is empty, every answer has been written, and only callers with nothing to ask are left.
_SECONDS_TO_CLOSE_GRPC, _SECONDS_TO_CLOSE_HTTP = 2, 10
# Parts are of use only to a retry.
_SECONDS_TO_KEEP_PARTS = 3600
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
    cache, parts = _stores_for(settings, capacity)
    for computation in (PREDICTING, ENCODING, TEXT_ENCODING):
        computation.key()  # reads the code now, while the files on disk are the ones that are loaded
    models, keeps_parts = ModelFolder(settings.model_dir), bool(settings.redis_url)
    spawner = Spawner(partial(serve_jobs, models=models, limits=capacity.limits, keeps_parts=keeps_parts))
    queue = WorkQueue(capacity.cpus, settings.max_queue, capacity.memory_bytes)
    pool = Pool(spawner, queue, Flights(cache), parts, capacity.memory_bytes)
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

    most_connections = allow_connections()
    grpc_server = create_server(pool, keys, stopping, capacity.request_bytes, most_connections)
    http_server = _http_server_for(settings, capacity, keys, certificate, pool)

    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    listener = listen(settings.host, settings.http_port, "--http-port")
    listen(settings.host, settings.grpc_port, "--grpc-port").close()  # gRPC's own failure does not say why
    if certificate:
        grpc_port = grpc_server.add_secure_port(f"{host}:{settings.grpc_port}", certificate.for_grpc())
    else:
        grpc_port = grpc_server.add_insecure_port(f"{host}:{settings.grpc_port}")
    await grpc_server.start()
    http_serving = asyncio.create_task(http_server.serve(sockets=[]))
    accepting = asyncio.create_task(accept_connections(listener, http_server, most_connections))
    url = f"{'https' if certificate else 'http'}://{host}:{listener.getsockname()[1]}"
    print(f"labelsieve is serving REST at {url} and gRPC at {host}:{grpc_port}", flush=True)
    sizes = {"memory_mb": capacity.memory_bytes // 2**20, "request_mb": capacity.request_bytes // 2**20}
    logger.info("The service has started.", extra={"fields": {"cpus": capacity.cpus, **sizes}})

    await stopping.wait()
    logger.info("The service is finishing its requests, and will then stop.")
    # HTTP stays open meanwhile, so that /readyz can say no and /healthz yes.
    grpc_stopping = asyncio.create_task(grpc_server.stop(_DRAIN_SECONDS))
    await pool.queue.close()
    accepting.cancel()
    await asyncio.wait([accepting])
    listener.close()
    http_server.should_exit = True
    await asyncio.gather(grpc_server.stop(_SECONDS_TO_CLOSE_GRPC), grpc_stopping, http_serving)
    if spawner_died.done():
        raise StartError("The process that starts the workers was killed; start the service again.")


def _http_server_for(
    settings: Settings, capacity: Capacity, keys: Keys, certificate: Certificate | None, pool: Pool
) -> uvicorn.Server:
    app = create_app(pool, keys, capacity.request_bytes)
    own_name = None if settings.allow_unauthenticated else settings.host
    config = uvicorn.Config(
        DiscardUnreadBody(app if keys.are_required else RefuseOtherSites(app, own_name)),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SECONDS_TO_CLOSE_HTTP,
    )
    config.load()
    config.ssl = certificate.for_http() if certificate else None
    return _HttpServer(config)


def _stop(stopping: asyncio.Event, number: signal.Signals) -> None:
    stopping.set()
    if number == signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)  # a second Ctrl-C does not wait


def _stores_for(settings: Settings, capacity: Capacity) -> tuple[Cache, Cache]:
    """For predictions, and for the parts of those that are under way."""
    if not settings.redis_url:
        return MemoryCache(capacity.cache_bytes), NoCache()
    try:
        link = RedisLink(settings.redis_url, settings.redis_password)
    except ValueError:
        raise StartError("--redis-url is not a Redis URL; write it as redis://HOST:6379/0.") from None
    return RedisCache(link, settings.cache_ttl), RedisCache(link, min(settings.cache_ttl, _SECONDS_TO_KEEP_PARTS))
