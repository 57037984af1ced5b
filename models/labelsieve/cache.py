"""Remembering predictions. They are a pure function of their inputs, so a hash of the inputs names them."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache as once
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

import numpy as np
from blake3 import blake3

from labelsieve.arrays import Array

_PREDICTING_LIBRARIES = ("numpy", "scipy", "lightgbm", "scikit-learn", "onnxruntime", "pillow")


class Cache(Protocol):
    """A store that may forget anything and never fails."""

    def read(self, keys: Sequence[str]) -> list[Array | None]: ...

    def write(self, entries: Mapping[str, Array]) -> None: ...


class NoCache:
    def read(self, keys: Sequence[str]) -> list[Array | None]:
        return [None] * len(keys)

    def write(self, entries: Mapping[str, Array]) -> None:
        pass


def key_of(*parts: Array | bytes | str | int | None) -> str:
    """Names an entry by its inputs and by the code that computes it."""
    digest = _code_digest().copy()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        else:
            content = part if isinstance(part, bytes) else repr(part).encode()
            digest.update(f"[{len(content)}]".encode())
            digest.update(content)
    return digest.hexdigest()


def remembered(cache: Cache, key: str, compute: Callable[[], Array]) -> tuple[Array, bool]:
    """The array for `key`, and whether the cache had it."""
    [found] = cache.read([key])
    if found is not None:
        return found, True
    computed = compute()
    cache.write({key: computed})
    return computed, False


@once
def _code_digest() -> blake3:
    # The source stands in for a version number, which two builds from git can share.
    digest = blake3(" ".join(map(version, _PREDICTING_LIBRARIES)).encode())
    package = Path(__file__).parent
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.npz")]):
        digest.update(path.read_bytes())
    return digest
