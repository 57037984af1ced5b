"""Splitting many images or texts into several calls, and joining what the model makes of them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import grpc
import numpy as np

from labelsieve_client.api.results import Embeddings, Skipped
from labelsieve_client.errors import InvalidInputError, LabelSieveError
from labelsieve_client.packing import unpack
from labelsieve_client.rows import as_array
from labelsieve_client.v1 import labelsieve_pb2 as pb

CHUNK_BYTES = 16 * 2**20
CHUNK_IMAGES = 256
CHUNK_TEXTS = 1000


def listed(images: Any) -> list[Any]:
    if isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise InvalidInputError("images is not a list; send one image file for each row.")
    return list(images)


def texts_in(texts: Any) -> list[Any]:
    """Checked here, because the service would count the rows of each part from 0."""
    cells = as_array(texts, "texts")
    cells = cells[:, 0] if cells.shape[1:] == (1,) else cells
    found = []
    for row, cell in enumerate(cells.tolist()):
        if not isinstance(cell, str) and cell is not None and cell == cell:
            raise InvalidInputError(f"texts[{row}] is not text; send a string, or null for none.")
        found.append(cell.encode(errors="replace").decode() if isinstance(cell, str) else None)
    return found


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
    if len({part.provenance.model_hash for part in parts}) > 1:
        raise LabelSieveError("The model was replaced during the call; call again.", grpc.StatusCode.ABORTED)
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
