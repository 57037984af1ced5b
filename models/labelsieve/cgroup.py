"""The limits of this process's control group on Linux: a container's, a systemd unit's, or a batch job's."""

import math
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_MEMBERSHIPS, _MOUNT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def memory_limit() -> float:
    """In bytes."""
    limits = (_numbers_in(folder, "memory.max", "memory.limit_in_bytes") for folder in _folders("memory"))
    return min((one[0] for one in limits if one), default=math.inf)


def cpu_limit() -> float:
    limits = (_numbers_in(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for folder in _folders("cpu"))
    return min((one[0] / one[1] for one in limits if len(one) == 2), default=math.inf)


def _folders(controller: str) -> Iterator[Path]:
    """The group and all above it, since each one's limit holds. In version 2, a line names no controllers."""
    for line in _MEMBERSHIPS.read_text().splitlines() if _MEMBERSHIPS.exists() else []:
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own = PurePosixPath(group.lstrip("/"))
            yield from (_MOUNT / (controllers and controller) / one for one in (own, *own.parents))


def _numbers_in(folder: Path, *names: str) -> list[int]:
    """No limit is written as max or -1."""
    texts = (path.read_text() for name in names if (path := folder / name).is_file())
    return [int(word) for text in texts for word in text.split() if word.isdecimal()]
