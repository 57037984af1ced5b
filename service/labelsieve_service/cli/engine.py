"""Where a command's requests are run: in this process, or by a service."""

from dataclasses import dataclass, replace
from pathlib import Path

from labelsieve.api.requests import Answer, Request
from labelsieve.context import Context
from labelsieve.errors import InputError
from labelsieve.local.models import cache_for, with_models
from labelsieve_service.cli import terminal
from labelsieve_service.cli.loading import loading
from labelsieve_service.cli.options import EngineOptions


@dataclass(frozen=True)
class Engine:
    options: EngineOptions

    @property
    def model_files(self) -> list[Path]:
        names = filter(None, (self.options.model, self.options.text_model))
        return [] if self.options.server else list(map(Path, names))

    def run(self, request: Request[Answer], /) -> Answer:
        options = self.options
        if request.images is None and request.texts is None and (options.model or options.text_model):
            raise InputError(
                "--model is for images or texts, and no column of this table has any; leave it out, or name one with "
                "--images or --text."
            )
        # Each of the two loads libraries that the other does not need.
        if options.server:
            from labelsieve_client import Client

            if request.images is not None and options.model is None:
                raise InputError("--server needs --model; name a model that the service lists at /v1/models.")
            model, text_model = (
                one and Path(one).name.removesuffix(".onnx") for one in (options.model, options.text_model)
            )
            with terminal.working("Sending") as progress, Client(options.server, progress=progress) as client:
                return client.run(replace(request, model=model, text_model=text_model))
        with loading():
            from labelsieve import pipeline

        request = with_models(request, options.model, options.text_model, no_encoder=options.no_encoder)
        with terminal.working("Judging") as progress:
            return pipeline.run(request, Context(cache=cache_for(request), progress=progress))
