"""The models for a request that names none. Each is made once, and kept."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from labelsieve.api.requests import Answer, DetectRequest, Request
from labelsieve.api.results import Result
from labelsieve.atomic import write_atomically
from labelsieve.encoders import published
from labelsieve.encoders.model import ImageModel, load_model
from labelsieve.encoders.text_model import TextModel
from labelsieve.errors import ModelError
from labelsieve.local import backbones
from labelsieve.local.disk_cache import DiskCache, cache_folder
from labelsieve.store import Cache, NoCache

Model = ImageModel | TextModel
Kept = TypeVar("Kept", ImageModel, TextModel)


def with_models(
    request: Request[Answer],
    model: Model | str | Path | None,
    text_model: Model | str | Path | None,
    *,
    no_encoder: bool,
) -> Request[Answer]:
    """Images always need one. Texts get the default encoder where there is nothing else to judge by."""
    model, text_model = (load_model(one) if isinstance(one, str | Path) else one for one in (model, text_model))
    if isinstance(model, TextModel):
        model, text_model = None, text_model or model
    if request.images is not None:
        model = model or default_backbone(for_classes=isinstance(request, DetectRequest))
    elif request.texts is not None and request.features is None and not (model or text_model or no_encoder):
        text_model = _default_text_encoder()
    return replace(request, model=model, text_model=text_model)


def default_backbone(*, for_classes: bool) -> ImageModel:
    """On a CPU, int8 is far quicker. That changes next to no verdict on classes, but blurs a numeric label."""
    path = cache_folder() / f"dinov2-small-{backbones.SIZE}{'-int8' * for_classes}.onnx"
    return backbones.on_a_gpu() or _kept(
        path,
        ImageModel,
        lambda: backbones.export(backbones.NAME, path, "Without --model, the first run", int8=for_classes),
    )


def cache_for(request: Request[Result]) -> Cache:
    """Only a pretrained model, or a reference that may come again, repays a cache on disk."""
    models = request.model, request.text_model
    is_slow = any(isinstance(one, TextModel) or (one and one.is_backbone) for one in models)
    return DiskCache(cache_folder() / "embeddings") if is_slow or request.reference is not None else NoCache()


def _default_text_encoder() -> TextModel | None:
    path = cache_folder() / f"all-MiniLM-L6-v2-{published.REVISION[:8]}.onnx"
    try:
        return _kept(path, TextModel, lambda: backbones.export(published.NAME, path, ""))
    except (ModelError, OSError):
        print(f"{published.NAME} cannot be fetched, so the texts are judged by their n-grams alone.", file=sys.stderr)
        return None


def _kept(path: Path, load: Callable[[Path], Kept], make: Callable[[], None]) -> Kept:
    """The file is made again if it does not load, or differs from the checksum that was noted beside it."""
    checksum = path.with_suffix(".sha256")
    with suppress(ModelError):
        model = load(path)
        if not checksum.exists() or checksum.read_bytes() == model.hash.encode():
            return model
    make()
    write_atomically(checksum, (model := load(path)).hash.encode())
    return model
