"""Images as features, through a pretrained backbone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labelsieve.cache import Cache, NoCache
from labelsieve.errors import InputError
from labelsieve.images.model import ImageModel
from labelsieve.images.scoring import score_images
from labelsieve.images.source import read_image_list
from labelsieve.results import Skipped


@dataclass(frozen=True)
class Embeddings:
    """`values` has a row for each image, of NaN where the image is skipped."""

    values: NDArray[np.float32]
    skipped: list[Skipped]
    cached: bool
    model_hash: str


def embed_images(
    images: Any, model: ImageModel, *, cache: Cache | None = None, progress: Callable[[int, int], None] | None = None
) -> Embeddings:
    """With `progress`, the work goes in steps, and each is cached as it ends."""
    if not model.is_backbone:
        raise InputError("model is a trained classifier; use a backbone, as from `labelsieve export-backbone`.")
    sources = read_image_list(images)
    values = np.full((len(sources), model.output_width), np.nan, dtype=np.float32)
    step, skipped, cached = 64 if progress else max(1, len(sources)), [], True
    for start in range(0, len(sources), step):
        part = sources[start : start + step]
        scores = score_images(model, part, cache or NoCache())
        values[np.delete(np.arange(start, start + len(part)), list(scores.failures))] = scores.outputs
        skipped += [Skipped(start + position, reason) for position, reason in sorted(scores.failures.items())]
        cached &= scores.cached or not len(scores.outputs)
        if progress:
            progress(start + len(part), len(sources))
    return Embeddings(values, skipped, cached, model.hash)
