"""A sentence encoder's output for each text."""

from dataclasses import replace
from typing import Any

import numpy as np

from labelsieve.api.results import Embeddings
from labelsieve.cache import TEXT_ENCODING
from labelsieve.context import PLAIN_CONTEXT, Context
from labelsieve.data.dataset import Dataset, Labels
from labelsieve.data.texts import read_texts
from labelsieve.encoders.outputs import fill_outputs
from labelsieve.encoders.text_model import TextModel
from labelsieve.errors import ModelError
from labelsieve.threads import in_parallel


def embed_texts(texts: Any, model: TextModel, context: Context = PLAIN_CONTEXT) -> Embeddings:
    """As `text_embeddings` for any of the operations, beside the `texts` themselves."""
    return _encoded(read_texts(texts, context.limits), model, context)


def with_texts_encoded(dataset: Dataset[Labels], model: TextModel | None, context: Context) -> Dataset[Labels]:
    if model is None or dataset.encoder_texts is None:
        return dataset
    if dataset.text_embeddings is None:
        return replace(dataset, text_embeddings=_encoded(dataset.encoder_texts, model, context))
    if dataset.text_embeddings.model_hash != model.hash:
        raise ModelError("The model is not the one that made the embeddings; if it was replaced, call again.")
    return dataset


def _encoded(texts: list[str], model: TextModel, context: Context) -> Embeddings:
    values = np.empty((len(texts), model.output_width), dtype=np.float32)
    is_cached = fill_outputs(
        values,
        range(len(texts)),
        lambda row: TEXT_ENCODING.key(model.hash, texts[row].encode()),
        lambda rows: in_parallel(model.run, [texts[row] for row in rows]),
        "Reading texts",
        context,
    )
    return Embeddings(values, [], is_cached, model.hash)
