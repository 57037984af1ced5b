"""The models of a review on this machine."""

from dataclasses import replace
from typing import Any

from labelsieve import pipeline
from labelsieve.api.requests import DetectRequest, Request
from labelsieve.context import Context
from labelsieve.encoders.model import ImageModel, load_model
from labelsieve.errors import InputError
from labelsieve.local.extras import require_train_extra
from labelsieve.local.models import cache_for, with_models


class LocalModels:
    """The files are loaded at once, so that a wrong name is refused before the page opens."""

    def __init__(self, model: str | None, text_model: str | None, no_encoder: bool, recipe: str | None) -> None:
        if model and recipe:
            raise InputError("--model and --recipe are both set; a review uses a backbone or retrains, not both.")
        if recipe:
            require_train_extra("Retraining")
        self._models = [load_model(name) if name else None for name in (model, text_model)]
        self._no_encoder, self._recipe = no_encoder, recipe
        if isinstance(self._models[0], ImageModel):
            self._models[0].require_backbone()

    def run(self, request: Request[Any], context: Context) -> Any:
        if not self._recipe:
            request = with_models(request, self._models[0], self._models[1], no_encoder=self._no_encoder)
            return pipeline.run(request, replace(context, cache=cache_for(request)))
        if not isinstance(request, DetectRequest) or request.images is None or request.confirmed is None:
            raise InputError("--recipe is for images with one class each; leave it out.")
        from labelsieve.training.detector import model_for_a_round

        options: dict[str, Any] = {"recipe": self._recipe, "seed": request.seed, "progress": context.progress}
        model = model_for_a_round(request.images, request.labels, request.confirmed, **options)
        return pipeline.run(DetectRequest(request.labels, images=request.images, model=model, explain=True), context)
