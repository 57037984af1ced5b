"""An array as bytes that can be checked: never a pickle."""

import io

import numpy as np
from blake3 import blake3

from labelsieve.arrays import Array

_CHECKSUM_BYTES = blake3.digest_size


def encode(key: str, array: Array) -> bytes:
    content = io.BytesIO()
    np.save(content, array, allow_pickle=False)
    return _checksum(key, content.getvalue()) + content.getvalue()


def decode(key: str, value: object) -> Array | None:
    if not isinstance(value, bytes) or value[:_CHECKSUM_BYTES] != _checksum(key, value[_CHECKSUM_BYTES:]):
        return None
    array: Array = np.load(io.BytesIO(value[_CHECKSUM_BYTES:]), allow_pickle=False)
    return array


def packed(arrays: dict[str, Array]) -> Array:
    """Several arrays as one."""
    np.savez(content := io.BytesIO(), allow_pickle=False, **arrays)
    return np.frombuffer(content.getbuffer(), np.uint8)


def unpacked(entry: Array) -> dict[str, Array]:
    return dict(np.load(io.BytesIO(entry.tobytes()), allow_pickle=False))


def _checksum(key: str, content: bytes) -> bytes:
    """It covers the key, so that a sound entry under the wrong name is rubbish too."""
    return blake3(key.encode()).update(content).digest()
