"""Making a pretrained model's file. Each download is announced first, on standard error."""

import sys
from collections.abc import Sequence
from pathlib import Path

import orjson

from labelsieve.errors import InputError, ModelError
from labelsieve.local.extras import require_train_extra

NAME = "facebook/dinov2-small"
SIZE = 168


def export(name: str, output: Path, purpose: str, *, size: int = SIZE, int8: bool = False) -> None:
    """A DINOv2 model for images or an encoder for texts, whichever `name` is."""
    from labelsieve.encoders import published

    output.parent.mkdir(parents=True, exist_ok=True)
    if name == published.NAME:
        _announce(name, published.FILES, published.REVISION)
        published.write_default_encoder(output)
        return
    require_train_extra(purpose)
    from labelsieve.training import backbone, text_encoder

    is_for_images = name == NAME or _is_for_images(name)
    _announce(name, backbone.FILES if is_for_images else text_encoder.FILES)
    print(f"Exporting {name} to {output}.", file=sys.stderr)
    if is_for_images:
        backbone.export_backbone(name, output, size, int8=int8)
    else:
        text_encoder.export_text_encoder(name, output, int8=int8)


def _is_for_images(name: str) -> bool:
    from labelsieve.encoders.hub import folder_with

    try:
        config = orjson.loads((folder_with(name, ["config.json"]) / "config.json").read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} does not hold a model; it needs config.json and model.safetensors.") from error
    if config.get("model_type") != "dinov2" and "vocab_size" not in config:
        raise InputError(f"{name} is neither a DINOv2 model nor a text encoder; use one such as {NAME}.")
    return "vocab_size" not in config


def _announce(name: str, files: Sequence[str], revision: str | None = None) -> None:
    from labelsieve.encoders.hub import bytes_to_download

    if download := bytes_to_download(name, files, revision):
        print(f"Downloading {name} ({download / 1e6:.0f} MB) from Hugging Face. No data is sent.", file=sys.stderr)
