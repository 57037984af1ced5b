"""A trained model or a backbone for images, and loading a model of either kind."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from labelsieve.arrays import Array
from labelsieve.encoders.card import ModelCard
from labelsieve.encoders.decoding import Pixels
from labelsieve.encoders.session import Session
from labelsieve.encoders.text_model import TextModel, is_for_texts
from labelsieve.errors import InputError
from labelsieve.threads import in_parallel


class ImageModel:
    """One ONNX file. Any number of threads may use it at once."""

    def __init__(self, path: str | Path | Session) -> None:
        self._session = session = path if isinstance(path, Session) else Session(path)
        if is_for_texts(session):
            raise InputError("The model is a text encoder; use a trained model or a backbone for images.")
        self.card, self.output_width, self.hash = ModelCard.of(session.fields), session.output_width, session.hash

    @property
    def is_backbone(self) -> bool:
        return self.card.cut is None

    def require_backbone(self) -> None:
        if not self.is_backbone:
            raise InputError("model is a trained classifier; use a backbone, as from `labelsieve export-backbone`.")

    def run(self, pixels: Pixels) -> NDArray[np.float32]:
        """The output for one image. In a batch its last digits would depend on the images beside it."""
        [batch] = self._session.graph.run(None, {"images": self.card.preprocessing.normalised(pixels[None])})
        return np.asarray(batch[0])

    def run_each(self, pixels_of: Callable[[int], Pixels | None], rows: Sequence[int]) -> list[Array | None]:
        return in_parallel(lambda row: None if (pixels := pixels_of(row)) is None else self.run(pixels), rows)


def load_model(path: str | Path) -> ImageModel | TextModel:
    session = Session(path)
    return TextModel(session) if is_for_texts(session) else ImageModel(session)
