"""Where a command's work is done: in this process, or by a service."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

import labelsieve
from labelsieve.arrays import Floats
from labelsieve.errors import InputError
from labelsieve_client import Client
from labelsieve_service.cache.disk import DiskCache, cache_folder
from labelsieve_service.cli import terminal
from labelsieve_service.cli.default_backbone import default_backbone


class Engine:
    def __init__(self, server: str | None, model: str | None) -> None:
        self._client = Client(server) if server else None
        self._model_option = model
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
            self.embed(paths)  # for its progress bar; the call below finds the embeddings in the cache
            options["cache"] = self._cache
        with terminal.working("Judging"):
            return labelsieve.detect_label_noise(labels, images=paths, model=self.model, **options)

    def filter_images(self, paths: list[Path], labels: Floats, **options: Any) -> Any:
        embeddings = self.embed(paths)
        reasons = {row.index: row for row in embeddings.skipped}
        labels = labels.copy()
        labels[list(reasons)] = np.nan
        with terminal.working("Judging"):
            result: Any = (self._client or labelsieve).filter_regression(embeddings.values, labels, **options)
        return replace(
            result,
            skipped=[reasons.get(row.index, row) for row in result.skipped],
            provenance=replace(result.provenance, model_hash=embeddings.model_hash),
        )

    def embed(self, paths: list[Path]) -> Any:
        if self._client:
            with terminal.working("Embedding"):
                return self._client.embed_images(paths, self._model_name)
        model = self.model
        with terminal.progress_bars() as progress:
            return labelsieve.embed_images(
                paths, model, cache=self._cache, progress=lambda done, total: progress("Embedding", done, total)
            )

    @cached_property
    def model(self) -> labelsieve.ImageModel:
        return labelsieve.ImageModel(self._model_option or default_backbone())

    @cached_property
    def _cache(self) -> DiskCache:
        return DiskCache(cache_folder() / "embeddings")

    @property
    def _model_name(self) -> str:
        if self._model_option is None:
            raise InputError("--server needs --model; name a model that the service lists at /v1/models.")
        return Path(self._model_option).name.removesuffix(".onnx")

    def _refuse_a_model(self) -> None:
        if self._model_option:
            raise InputError("--model is for images, and this table has no column `path` that names any; leave it out.")
