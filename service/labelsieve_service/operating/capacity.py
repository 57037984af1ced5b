"""What the settings and the container allow."""

from dataclasses import dataclass

import psutil

from labelsieve.cgroup import memory_limit
from labelsieve.limits import Limits
from labelsieve.threads import thread_count
from labelsieve_service.settings import Settings

_MIB = 2**20
# The rest is for the libraries' code, and for what a worker takes between two looks at it.
_USABLE_SHARE = 0.8


@dataclass(frozen=True)
class Capacity:
    cpus: int
    memory_bytes: int
    request_bytes: int
    cache_bytes: int
    limits: Limits

    @classmethod
    def of(cls, settings: Settings) -> "Capacity":
        memory = (
            settings.max_memory_mb or int(_USABLE_SHARE * min(psutil.virtual_memory().total, memory_limit()) / _MIB)
        ) * _MIB
        # A body is held by the service and by its worker before any work is done on it.
        request_bytes = min(settings.max_request_mb, memory // 4 // _MIB) * _MIB
        limits = Limits(
            rows=settings.max_rows,
            columns=settings.max_columns,
            cells=settings.max_cells,
            categories=settings.max_categories,
            images=settings.max_images,
            classes=settings.max_classes,
            characters=settings.max_characters,
            pixels=settings.max_pixels,
            unpacked_bytes=request_bytes,
        )
        return cls(thread_count(), memory, request_bytes, min(settings.cache_mb * _MIB, memory // 8), limits)
