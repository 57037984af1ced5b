"""Splitting many images into several calls, and merging the answers into the one that a single call would give."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labelsieve_client.errors import InvalidInputError
from labelsieve_client.packing import as_value, plain
from labelsieve_client.results import Detection, Embeddings, PlantedErrors, SelfTest, Skipped
from labelsieve_client.unpacking import name_of

CHUNK_BYTES = 16 * 2**20
CHUNK_IMAGES = 256
_PER_ROW = ("flagged", "doubtful", "probability", "score", "suggested", "likelihood")
# As in the service: no rate flags a label that is very probably right, and the self-test asks for four in five.
_LEAST_PROBABILITY, _RELIABLY = 0.2, 0.8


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


def merge(parts: Sequence[Detection]) -> Detection:
    # A chunk with no labels cannot tell how the caller spells the classes, and has nothing to add to `cached`.
    telling = [part for part in parts if len(part.flagged) > len(part.skipped)] or parts
    per_row: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _PER_ROW}
    judged = per_row["probability"][~np.isnan(per_row["probability"])]
    return replace(
        telling[0],
        **per_row,
        confusion=np.sum([part.confusion for part in parts], axis=0),
        histogram=np.sum([part.histogram for part in parts], axis=0),
        noise_rate=float(judged.mean()) if len(judged) else 0.0,
        skipped=_all_skipped((len(part.flagged), part.skipped) for part in parts),
        cached=all(part.cached for part in telling),
        self_test=_merged_self_test([part.self_test for part in parts if part.self_test]),
    )


def cut(whole: Detection, labels: NDArray[Any], false_discovery_rate: float | None, top_k: int | None) -> Detection:
    """The two cuts that depend on all the rows, as the service makes them."""
    differing = np.flatnonzero(whole.score > 0.5)
    if top_k is not None:
        chosen = differing[np.argsort(-whole.likelihood[differing], kind="stable")[:top_k]]
    elif false_discovery_rate is None:
        return whole
    else:
        chosen = differing[np.argsort(-whole.probability[differing], kind="stable")]
        chosen = chosen[whole.probability[chosen] > _LEAST_PROBABILITY]
        is_within = np.cumsum(1 - whole.probability[chosen]) <= np.arange(1, len(chosen) + 1) * false_discovery_rate
        chosen = chosen[is_within]
    flagged, confusion = np.isin(np.arange(len(labels)), chosen), np.zeros_like(whole.confusion)
    position = {name_of(value): index for index, value in enumerate(whole.classes)}
    for row in chosen:
        label = plain(as_value(labels[row]))
        given = name_of(int(label) if isinstance(label, float) else label)
        confusion[position[given], position[name_of(whole.suggested[row])]] += 1
    return replace(whole, flagged=flagged, doubtful=whole.doubtful | flagged, confusion=confusion)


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


def _merged_self_test(tests: list[SelfTest]) -> SelfTest | None:
    planted, caught = Counter[float](), Counter[float]()
    for level in (level for test in tests for level in test.levels):
        planted[level.size] += level.planted
        caught[level.size] += level.caught
    missed = max((size for size in planted if caught[size] < _RELIABLY * planted[size]), default=-1)
    levels = [PlantedErrors(size, planted[size], caught[size]) for size in sorted(planted)]
    return SelfTest(min((size for size in planted if size > missed), default=None), levels) if tests else None


def _content_of(image: Any, row: int) -> bytes:
    if image is None or isinstance(image, bytes | bytearray | memoryview):
        return bytes(image or b"")
    if not isinstance(image, str | Path):
        raise InvalidInputError(f"images[{row}] is not an encoded image; send the bytes of a PNG or JPEG file.")
    try:
        return Path(image).read_bytes()
    except OSError:
        return b""
