"""Where a command's requests are run: in this process, or by a service."""

from dataclasses import dataclass, replace
from pathlib import Path

from labelsieve.api.requests import Answer, DetectRequest, Request
from labelsieve.api.results import Embeddings
from labelsieve.cache import NoCache
from labelsieve.context import Context, Progress
from labelsieve.encoders.images import embed_images
from labelsieve.encoders.model import ImageModel
from labelsieve.errors import InputError
from labelsieve_service.cache.disk import DiskCache, cache_folder
from labelsieve_service.cli import terminal
from labelsieve_service.cli.default_backbone import default_backbone
from labelsieve_service.cli.options import EngineOptions


@dataclass(frozen=True)
class Engine:
    options: EngineOptions

    @property
    def model_files(self) -> list[Path]:
        return [Path(self.options.model)] if self.options.model and not self.options.server else []

    def run(self, request: Request[Answer], /) -> Answer:
        if request.images is None and self.options.model:
            raise InputError(
                "--model is for images, and no column of this table has any; leave it out, or name one with --images."
            )
        # Each of the two loads libraries that the other does not need.
        if self.options.server:
            from labelsieve_client import Client

            with terminal.working("Judging"), Client(self.options.server) as client:
                return client.run(replace(request, model=None if request.images is None else self._model_name()))
        from labelsieve import pipeline

        model = None if request.images is None else self._model(for_classes=isinstance(request, DetectRequest))
        with terminal.working("Judging") as progress:
            return pipeline.run(replace(request, model=model), _context_for(model, progress))

    def embed(self, paths: list[Path]) -> Embeddings:
        model = self._model(for_classes=True)
        with terminal.progress_bars() as progress:
            return embed_images(paths, model, _context_for(model, progress))

    def _model(self, *, for_classes: bool) -> ImageModel:
        return ImageModel(self.options.model or default_backbone(for_classes=for_classes))

    def _model_name(self) -> str:
        if self.options.model is None:
            raise InputError("--server needs --model; name a model that the service lists at /v1/models.")
        return Path(self.options.model).name.removesuffix(".onnx")


def _context_for(model: ImageModel | None, progress: Progress) -> Context:
    """Only a backbone is slow enough to repay a cache on disk."""
    cache = DiskCache(cache_folder() / "embeddings") if model and model.is_backbone else NoCache()
    return Context(cache=cache, progress=progress)
