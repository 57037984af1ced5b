"""Giving each of a request's models what it reads."""

from typing import Any

from labelsieve.api.requests import Request
from labelsieve.context import Context
from labelsieve.data.dataset import Dataset, Labels
from labelsieve.encoders.images import with_images_encoded
from labelsieve.encoders.model import ImageModel
from labelsieve.encoders.text_model import TextModel
from labelsieve.encoders.texts import with_texts_encoded
from labelsieve.errors import InputError

NO_IMAGES = "model is for images, and there are none; leave it out, or send images."
NO_TEXTS = "model is a text encoder, and there are no texts; leave it out, or send texts."


def with_inputs_encoded(dataset: Dataset[Labels], request: Request[Any], context: Context) -> Dataset[Labels]:
    if not isinstance(request.model, ImageModel | TextModel | None):
        raise InputError("model is not a model; pass labelsieve.ImageModel(path) or labelsieve.TextModel(path).")
    if not isinstance(request.text_model, TextModel | None):
        raise InputError("text_model is not a text encoder; use one from `labelsieve export-backbone`.")
    for_images, for_texts = request.model, request.text_model
    if isinstance(for_images, TextModel):
        for_images, for_texts = None, for_texts or for_images
    if for_images and dataset.images is None and dataset.embeddings is None:
        raise InputError(NO_IMAGES)
    if for_texts and dataset.texts is None:
        raise InputError(NO_TEXTS)
    return with_texts_encoded(with_images_encoded(dataset, for_images, context), for_texts, context)
