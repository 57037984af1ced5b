"""`labelsieve serve`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from labelsieve_service.settings import Settings


def _setting(name: str, description: str, **checks: Any) -> Any:
    return Option(envvar=f"LABELSIEVE_{name}", help=description, **checks)


def serve(
    host: Annotated[str, _setting("HOST", "The address to listen on.")] = Settings.host,
    http_port: Annotated[int, _setting("HTTP_PORT", "0 picks a free port.", min=0, max=65535)] = Settings.http_port,
    grpc_port: Annotated[int, _setting("GRPC_PORT", "0 picks a free port.", min=0, max=65535)] = Settings.grpc_port,
    redis_url: Annotated[str | None, _setting("REDIS_URL", "Share cached predictions through this Redis.")] = None,
    model_dir: Annotated[
        Path | None, _setting("MODEL_DIR", "The folder of .onnx models.", exists=True, file_okay=False)
    ] = None,
    max_queue: Annotated[int, _setting("MAX_QUEUE", "Requests that may wait.", min=0)] = Settings.max_queue,
    max_request_mb: Annotated[
        int, _setting("MAX_REQUEST_MB", "The largest request, in MiB.", min=1, max=2047)
    ] = Settings.max_request_mb,
    cache_mb: Annotated[int, _setting("CACHE_MB", "The in-process cache, in MiB.", min=0)] = Settings.cache_mb,
    cache_ttl: Annotated[int, _setting("CACHE_TTL", "Seconds that Redis keeps an entry.", min=1)] = Settings.cache_ttl,
) -> None:
    """Serve gRPC and REST."""
    settings = Settings(**locals())

    import asyncio
    import logging

    from labelsieve_service import server

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    asyncio.run(server.serve(settings))
