"""What both transports hold a caller to."""

import resource
from contextlib import suppress

from labelsieve.errors import TooLargeError

# A caller that goes silent for this long loses its place.
STALL_SECONDS = 20
_SECONDS_FOR_ANY_BODY, _SLOWEST_BYTES_A_SECOND = 60, 2**20
_MOST_FILES = 65_536


def seconds_to_move(size: int) -> float:
    return _SECONDS_FOR_ANY_BODY + size / _SLOWEST_BYTES_A_SECOND


def check_size(size: int, most: int) -> None:
    if size > most:
        raise TooLargeError(
            f"The request is larger than {most // 2**20} MiB; send less at a time, or raise the service's "
            "--max-request-mb and its memory."
        )


def allow_connections() -> int:
    """Raises the limit on open files, and returns how many connections each transport may have within it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _MOST_FILES:
        with suppress(ValueError):  # macOS can have a lower limit than it states
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < _MOST_FILES else _MOST_FILES, hard))
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0] * 3 // 8
    return _MOST_FILES * 3 // 8
