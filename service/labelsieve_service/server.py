"""One process that serves gRPC and REST on one event loop."""

import asyncio
import contextlib
import signal
from collections.abc import Iterator

import uvicorn
from grpc_health.v1 import health, health_pb2

from labelsieve.cache import Cache
from labelsieve.threads import thread_count
from labelsieve_service.cache.memory import MemoryCache
from labelsieve_service.cache.shared import RedisCache
from labelsieve_service.core import Core
from labelsieve_service.errors import StartError
from labelsieve_service.grpc_api.servicer import SERVICE_NAME, create_server
from labelsieve_service.listener import listen
from labelsieve_service.model_folder import ModelFolder
from labelsieve_service.rest_api.app import create_app
from labelsieve_service.settings import Settings
from labelsieve_service.workers import Workers

_DRAIN_SECONDS = 600


class _HttpServer(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # `serve` handles the signals, for both transports


async def serve(settings: Settings) -> None:
    """Serves until SIGINT or SIGTERM, then finishes the requests that it has."""
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, _stop, stopping, number)

    core = Core(_cache_for(settings), ModelFolder(settings.model_dir))
    workers = Workers(max(2, thread_count()), settings.max_queue)
    grpc_health = health.aio.HealthServicer()
    await grpc_health.set(SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    grpc_server = create_server(core, workers, grpc_health, settings)
    app = create_app(core, workers, lambda: not stopping.is_set(), settings)
    http_server = _HttpServer(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_DRAIN_SECONDS))

    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    listener = listen(settings.host, settings.http_port, "--http-port")
    listen(settings.host, settings.grpc_port, "--grpc-port").close()  # gRPC's own failure does not say why
    grpc_port = grpc_server.add_insecure_port(f"{host}:{settings.grpc_port}")
    await grpc_server.start()
    http_serving = asyncio.create_task(http_server.serve([listener]))
    print(
        f"labelsieve is serving REST at http://{host}:{listener.getsockname()[1]} and gRPC at {host}:{grpc_port}",
        flush=True,
    )

    await stopping.wait()
    await grpc_health.enter_graceful_shutdown()
    http_server.should_exit = True
    await asyncio.gather(grpc_server.stop(_DRAIN_SECONDS), http_serving)
    workers.close()


def _stop(stopping: asyncio.Event, number: signal.Signals) -> None:
    stopping.set()
    if number == signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)  # a second Ctrl-C does not wait


def _cache_for(settings: Settings) -> Cache:
    if not settings.redis_url:
        return MemoryCache(settings.cache_mb * 2**20)
    try:
        return RedisCache(settings.redis_url, settings.cache_ttl)
    except ValueError:
        raise StartError("--redis-url is not a Redis URL; write it as redis://HOST:6379/0.") from None
