"""How a service is configured."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = "127.0.0.1"
    http_port: int = 8000
    grpc_port: int = 50051
    redis_url: str | None = field(default=None, repr=False)  # it may hold a password
    model_dir: Path | None = None
    max_queue: int = 32
    max_request_mb: int = 1024
    cache_mb: int = 256
    cache_ttl: int = 24 * 3600

    @property
    def max_request_bytes(self) -> int:
        return self.max_request_mb * 2**20
