"""A model's output for each image, cached by the image's content."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labelsieve.arrays import Array
from labelsieve.cache import Cache, key_of
from labelsieve.images.model import ImageModel
from labelsieve.images.source import ImageSource, UnreadableImage, content_of
from labelsieve.threads import in_parallel


@dataclass(frozen=True)
class Scores:
    """`outputs` has a row for each image that could be read; `failures` says, by position, why the others could not."""

    outputs: Array
    failures: dict[int, str]
    cached: bool


def score_images(model: ImageModel, sources: Sequence[ImageSource], cache: Cache) -> Scores:
    failures: dict[int, str] = {}
    keys: dict[int, str] = {}
    for position, source in enumerate(sources):
        try:
            keys[position] = key_of("image", model.hash, content_of(source))
        except UnreadableImage as error:
            failures[position] = str(error)

    # One read and one write for the whole request, so that a slow cache delays it once.
    found = cache.read(list(keys.values()))
    outputs = {position: output for position, output in zip(keys, found, strict=True) if output is not None}
    missing = [position for position in keys if position not in outputs]

    def score(position: int) -> Array | None:
        try:
            return model.run(model.card.preprocessing.pixels_of(content_of(sources[position])))
        except UnreadableImage as error:
            failures[position] = str(error)
            return None

    scored = zip(missing, in_parallel(score, missing), strict=True)
    computed = {position: output for position, output in scored if output is not None}
    if computed:
        cache.write({keys[position]: output for position, output in computed.items()})
    outputs |= computed
    matrix = np.array([outputs[position] for position in sorted(outputs)], dtype=np.float32)
    return Scores(matrix.reshape(-1, model.output_width), failures, cached=bool(outputs) and not computed)
