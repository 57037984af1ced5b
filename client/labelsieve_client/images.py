"""Splitting many images into several calls, and joining what the model makes of them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from labelsieve_client.api.results import Embeddings, Skipped
from labelsieve_client.errors import InvalidInputError
from labelsieve_client.packing import unpack
from labelsieve_client.v1 import labelsieve_pb2 as pb

CHUNK_BYTES = 16 * 2**20
CHUNK_IMAGES = 256


def listed(images: Any) -> list[Any]:
    if isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise InvalidInputError("images is not a list; send one image file for each row.")
    return list(images)


def chunks_of(images: Iterable[Any]) -> Iterator[list[bytes]]:
    """Paths are read as their chunk is needed. A file that cannot be read travels empty, and is skipped."""
    chunk: list[bytes] = []
    size = 0
    for row, image in enumerate(images):
        content = _content_of(image, row)
        if chunk and (len(chunk) == CHUNK_IMAGES or size + len(content) > CHUNK_BYTES):
            yield chunk
            chunk, size = [], 0
        chunk.append(content)
        size += len(content)
    yield chunk


def joined(parts: Sequence[pb.DetectLabelNoiseResponse]) -> Embeddings:
    start, skipped = 0, []
    for part in parts:
        skipped += [Skipped(start + row.index, row.reason) for row in part.skipped]
        start += part.embeddings.shape[0]
    values = np.concatenate([unpack(part.embeddings) for part in parts])
    cached = all(part.cached for part in parts)
    return Embeddings(values, skipped, cached, parts[0].provenance.model_hash, white_levels_of(parts))


def white_levels_of(parts: Sequence[pb.DetectLabelNoiseResponse]) -> list[float]:
    return list(map(max, zip(*(part.white_levels for part in parts), strict=False)))


def _content_of(image: Any, row: int) -> bytes:
    if image is None or isinstance(image, bytes | bytearray | memoryview):
        return bytes(image or b"")
    if not isinstance(image, str | Path):
        raise InvalidInputError(f"images[{row}] is not an encoded image; send the bytes of a PNG or JPEG file.")
    try:
        return Path(image).read_bytes()
    except OSError:
        return b""
