"""Splitting many images into several calls, and merging the answers into the one that a single call would give."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labelsieve_client.errors import InvalidInputError
from labelsieve_client.packing import as_value, plain
from labelsieve_client.results import Detection, Embeddings, Skipped
from labelsieve_client.unpacking import name_of

CHUNK_BYTES = 16 * 2**20
CHUNK_IMAGES = 256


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


def merge(parts: Sequence[Detection], labels: NDArray[Any], top_k: int | None) -> Detection:
    judged = np.array([len(part.flagged) - len(part.skipped) for part in parts])
    # A chunk with no labels cannot tell how the caller spells the classes, and has nothing to add to `cached`.
    telling = [part for part, count in zip(parts, judged, strict=True) if count] or parts
    whole = replace(
        telling[0],
        flagged=np.concatenate([part.flagged for part in parts]),
        score=np.concatenate([part.score for part in parts]),
        suggested=np.concatenate([part.suggested for part in parts]),
        likelihood=np.concatenate([part.likelihood for part in parts]),
        confusion=np.sum([part.confusion for part in parts], axis=0),
        histogram=np.sum([part.histogram for part in parts], axis=0),
        noise_rate=float(judged @ [part.noise_rate for part in parts] / max(1, judged.sum())),
        skipped=_all_skipped((len(part.flagged), part.skipped) for part in parts),
        cached=all(part.cached for part in telling),
    )
    if top_k is not None:
        _unflag_beyond(top_k, whole, labels.ravel())
    return whole


def merge_embeddings(parts: Sequence[Embeddings]) -> Embeddings:
    return Embeddings(
        values=np.concatenate([part.values for part in parts]),
        skipped=_all_skipped((len(part.values), part.skipped) for part in parts),
        cached=all(part.cached for part in parts),
        model_hash=parts[0].model_hash,
    )


def _all_skipped(sizes_and_skipped: Iterable[tuple[int, list[Skipped]]]) -> list[Skipped]:
    start, skipped = 0, []
    for size, rows in sizes_and_skipped:
        skipped += [Skipped(start + row.index, row.reason) for row in rows]
        start += size
    return skipped


def _unflag_beyond(top_k: int, whole: Detection, labels: NDArray[Any]) -> None:
    """Each chunk flagged its own top k, which between them hold the top k of the whole."""
    flagged = np.flatnonzero(whole.flagged)
    position = {name_of(value): index for index, value in enumerate(whole.classes)}
    for row in flagged[np.argsort(-whole.likelihood[flagged], kind="stable")[top_k:]]:
        label = plain(as_value(labels[row]))
        given = name_of(int(label) if isinstance(label, float) else label)
        whole.flagged[row] = False
        whole.confusion[position[given], position[name_of(whole.suggested[row])]] -= 1


def _content_of(image: Any, row: int) -> bytes:
    if image is None or isinstance(image, bytes | bytearray | memoryview):
        return bytes(image or b"")
    if not isinstance(image, str | Path):
        raise InvalidInputError(f"images[{row}] is not an encoded image; send the bytes of a PNG or JPEG file.")
    try:
        return Path(image).read_bytes()
    except OSError:
        return b""
