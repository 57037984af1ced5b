"""The three operations. Each answer depends on its request alone, so any replica can give it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from labelsieve import pipeline
from labelsieve.api.requests import Answer, Request
from labelsieve.api.results import Detection, Embeddings, RegressionFilter, Result
from labelsieve.context import Context
from labelsieve.encoders.images import encode_images
from labelsieve.encoders.inputs import NO_IMAGES, NO_TEXTS
from labelsieve.encoders.text_model import TextModel
from labelsieve.encoders.texts import embed_texts
from labelsieve.encoders.white_levels import UNKNOWN
from labelsieve.errors import InputError
from labelsieve_service.model_folder import ModelFolder


@dataclass(frozen=True)
class Core:
    """A request names its model, and its images are never paths: a caller must not reach the service's files."""

    context: Context
    models: ModelFolder
    # Is told an operation's name, how many rows it judged, and how many of them it flagged.
    count: Callable[[str, int, int], None]

    def run(self, request: Request[Answer], /) -> Answer:
        result = pipeline.run(self._with_models(request), self.context)
        if isinstance(result, RegressionFilter | Detection):
            self.count(request.operation, len(result.score) - len(result.skipped), int(result.flagged.sum()))
        return result

    def run_part(self, request: Request[Result], white_levels: list[float]) -> Result | Embeddings:
        """For some of a set's images or texts. A trained model judges each image on its own, so it can do that here."""
        model = self._with_models(request).model
        if isinstance(model, TextModel):
            if request.texts is None:
                raise InputError(NO_TEXTS)
            return embed_texts(request.texts, model, self.context)
        if request.texts is not None:
            raise InputError(NO_IMAGES)
        if model and not model.is_backbone and request.labels is not None:
            return self.run(request)
        if len(white_levels) not in (0, 2) or not all(map(math.isfinite, white_levels)):
            raise InputError("white_levels is not usable; send the two numbers that another part was answered with.")
        whole, floats = white_levels or UNKNOWN
        return encode_images(request.images or [], model, self.context, (whole, floats))

    def _with_models(self, request: Request[Answer]) -> Request[Answer]:
        model, text_model = (
            None if one is None else self.models.load(one) for one in (request.model, request.text_model)
        )
        return replace(request, model=model, text_model=text_model)
