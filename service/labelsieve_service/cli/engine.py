"""Where a command's work is done: in this process, or by a service."""

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

import labelsieve
from labelsieve.arrays import Array
from labelsieve.errors import InputError
from labelsieve.results import with_reasons
from labelsieve_client import Client
from labelsieve_service.cache.disk import DiskCache, cache_folder
from labelsieve_service.cli import terminal
from labelsieve_service.cli.default_backbone import default_backbone


class Engine:
    def __init__(self, server: str | None, model: str | None, *, for_classes: bool) -> None:
        self._client = Client(server) if server else None
        self._model_option, self._for_classes = model, for_classes
        self.model_files = [Path(model)] if model and not server else []

    def filter_regression(self, **request: Any) -> Any:
        self._refuse_a_model()
        with terminal.working("Judging"):
            return (self._client or labelsieve).filter_regression(**request)

    def detect_label_noise(self, **request: Any) -> Any:
        self._refuse_a_model()
        with terminal.working("Judging"):
            return (self._client or labelsieve).detect_label_noise(**request)

    def detect_in_images(self, paths: list[Path], labels: Any, **options: Any) -> Any:
        if self._client:
            with terminal.working("Judging"):
                return self._client.detect_label_noise(labels, images=paths, model=self._model_name, **options)
        if self.model.is_backbone:
            return self._by_embeddings(labelsieve.detect_label_noise, paths, labels, options)
        with terminal.working("Judging"):
            return labelsieve.detect_label_noise(labels, images=paths, model=self.model, **options)

    def filter_images(self, paths: list[Path], labels: Array, **options: Any) -> Any:
        return self._by_embeddings((self._client or labelsieve).filter_regression, paths, labels, options)

    def embed(self, paths: list[Path]) -> Any:
        if self._client:
            with terminal.working("Embedding"):
                return self._client.embed_images(paths, self._model_name)
        model, cache = self.model, DiskCache(cache_folder() / "embeddings")
        with terminal.progress_bars() as progress:
            return labelsieve.embed_images(paths, model, cache=cache, progress=partial(progress, "Embedding"))

    def _by_embeddings(self, operation: Any, paths: list[Path], labels: Any, options: dict[str, Any]) -> Any:
        embeddings = self.embed(paths)
        unread = {row.index for row in embeddings.skipped}
        readable = [None if row in unread else label for row, label in enumerate(np.array(labels, object))]
        with terminal.working("Judging"):
            result = operation(features=embeddings.values, labels=readable, **options)
        provenance = replace(result.provenance, model_hash=embeddings.model_hash)
        return replace(result, skipped=with_reasons(result.skipped, embeddings.skipped), provenance=provenance)

    @cached_property
    def model(self) -> labelsieve.ImageModel:
        return labelsieve.ImageModel(self._model_option or default_backbone(for_classes=self._for_classes))

    @property
    def _model_name(self) -> str:
        if self._model_option is None:
            raise InputError("--server needs --model; name a model that the service lists at /v1/models.")
        return Path(self._model_option).name.removesuffix(".onnx")

    def _refuse_a_model(self) -> None:
        if self._model_option:
            raise InputError("--model is for images, and this table has no column `path` that names any; leave it out.")
