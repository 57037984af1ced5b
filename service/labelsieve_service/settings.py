"""How a service is configured. Each field is an option of `labelsieve serve`, and a variable."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

_FILE: dict[str, Any] = {"exists": True, "dir_okay": False}
_PORT: dict[str, Any] = {"min": 0, "max": 65535}


def _option(name: str, description: str, **checks: Any) -> Any:
    return Option(f"--{name}", envvar=f"LABELSIEVE_{name.upper().replace('-', '_')}", help=description, **checks)


@dataclass(frozen=True, kw_only=True, repr=False)  # no repr, because some fields are secrets
class Settings:
    host: Annotated[str, _option("host", "The address to listen on. Beyond loopback it needs a key.")] = "127.0.0.1"
    http_port: Annotated[int, _option("http-port", "0 picks a free port.", **_PORT)] = 8000
    grpc_port: Annotated[int, _option("grpc-port", "0 picks a free port.", **_PORT)] = 50051
    model_dir: Annotated[
        Path | None, _option("model-dir", "The folder of .onnx models.", exists=True, file_okay=False)
    ] = None
    log_level: Annotated[Literal["info", "warning", "error"], _option("log-level", "info logs each request.")] = "info"

    api_key: Annotated[str | None, _option("api-key", "The key that callers must send, or several with commas.")] = None
    api_key_file: Annotated[
        Path | None, _option("api-key-file", "Keys, one a line. A change needs no restart.", **_FILE)
    ] = None
    allow_unauthenticated: Annotated[bool, _option("allow-unauthenticated", "Listen beyond loopback with no key.")] = (
        False
    )
    tls_cert: Annotated[Path | None, _option("tls-cert", "A PEM certificate chain, for both ports.", **_FILE)] = None
    tls_key: Annotated[Path | None, _option("tls-key", "Its private key, in PEM.", **_FILE)] = None

    redis_url: Annotated[str | None, _option("redis-url", "Share cached predictions through this Redis.")] = None
    redis_password: Annotated[str | None, _option("redis-password", "If the URL holds none.")] = None
    cache_mb: Annotated[int, _option("cache-mb", "The in-process cache, in MiB.", min=0)] = 256
    cache_ttl: Annotated[int, _option("cache-ttl", "Seconds that Redis keeps an entry.", min=1)] = 24 * 3600

    max_queue: Annotated[int, _option("max-queue", "Requests that may wait.", min=0)] = 32
    max_memory_mb: Annotated[
        int | None, _option("max-memory-mb", "By default, four fifths of the container's or the machine's.", min=256)
    ] = None
    max_request_mb: Annotated[int, _option("max-request-mb", "MiB of a request, unpacked.", min=1, max=2047)] = 1024
    max_rows: Annotated[int, _option("max-rows", "Rows of a request.", min=1)] = 10_000_000
    max_columns: Annotated[int, _option("max-columns", "Columns of a table.", min=1)] = 100_000
    max_cells: Annotated[int, _option("max-cells", "Rows times columns, or times classes.", min=1)] = 250_000_000
    max_categories: Annotated[int, _option("max-categories", "Different texts in a column.", min=1)] = 1_200_000
    max_classes: Annotated[int, _option("max-classes", "Classes of a request.", min=2)] = 5000
    max_images: Annotated[int, _option("max-images", "Images of a request.", min=1)] = 200_000
    max_characters: Annotated[int, _option("max-characters", "Characters of a text.", min=1)] = 10_000_000
    # Pillow opens nothing larger.
    max_pixels: Annotated[int, _option("max-pixels", "Pixels of an image.", min=1, max=178_000_000)] = 120_000_000
