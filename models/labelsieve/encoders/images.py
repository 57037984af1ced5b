"""A model's output for each image."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from labelsieve.api.results import Embeddings, Skipped
from labelsieve.cache import ENCODING
from labelsieve.context import PLAIN_CONTEXT, Context
from labelsieve.data.dataset import Dataset, Labels
from labelsieve.data.images import ImageSource, UnreadableImage, content_of, read_image_list
from labelsieve.encoders.decoding import Pixels
from labelsieve.encoders.model import ImageModel
from labelsieve.encoders.outputs import fill_outputs
from labelsieve.encoders.white_levels import UNKNOWN, WhiteLevels, brightest, is_deep, white_levels_of
from labelsieve.errors import InputError, ModelError


def embed_images(images: Any, model: ImageModel, context: Context = PLAIN_CONTEXT) -> Embeddings:
    """Images (file contents or paths) as `embeddings` for any of the operations, through a backbone."""
    model.require_backbone()
    return encode_images(images, model, context)


def encode_images(
    images: Any, model: ImageModel | None, context: Context = PLAIN_CONTEXT, white_elsewhere: WhiteLevels = UNKNOWN
) -> Embeddings:
    """A backbone's embeddings, or a trained model's class probabilities. The images may be only part of a set."""
    sources = read_image_list(images, context.limits)
    return _encoded(dict(enumerate(sources)), len(sources), model, context, white_elsewhere)


def with_images_encoded(dataset: Dataset[Labels], model: ImageModel | None, context: Context) -> Dataset[Labels]:
    if dataset.images is not None:
        sources = {row: dataset.images[row] for row in np.flatnonzero(dataset.judged).tolist()}
        return dataset.with_embeddings(_encoded(sources, dataset.rows, model, context), context.limits)
    if model and dataset.embeddings and dataset.embeddings.model_hash != model.hash:
        raise ModelError("The model is not the one that made the embeddings; if it was replaced, call again.")
    return dataset


def _encoded(
    sources: Mapping[int, ImageSource],
    rows: int,
    model: ImageModel | None,
    context: Context,
    white_elsewhere: WhiteLevels = UNKNOWN,
) -> Embeddings:
    if model is None:
        raise InputError("model is missing; name the trained model or the backbone that should read the images.")
    values = np.full((rows, model.output_width), np.nan, dtype=np.float32)
    failures: dict[int, str] = {}
    deep = {row: source for row, source in sources.items() if is_deep(source)}
    own, stored = white_levels_of(deep.values(), context.limits.pixels), model.card.preprocessing.white_levels
    whole, floats = brightest([own, white_elsewhere])
    preprocessing = replace(model.card.preprocessing, white_levels=(stored[0] or whole, stored[1] or floats))

    def key_for(row: int) -> str | None:
        try:
            return ENCODING.key(model.hash, content_of(sources[row]), str(row in deep and preprocessing.white_levels))
        except UnreadableImage as error:
            failures[row] = str(error)
            return None

    def pixels_of(row: int) -> Pixels | None:
        try:
            return preprocessing.pixels_of(content_of(sources[row]), context.limits.pixels)
        except UnreadableImage as error:
            failures[row] = str(error)
            return None

    is_cached = fill_outputs(
        values, list(sources), key_for, partial(model.run_each, pixels_of), "Reading images", context
    )
    skipped = [Skipped(*failure) for failure in sorted(failures.items())]
    return Embeddings(values, skipped, is_cached, model.hash, list(own))
