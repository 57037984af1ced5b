"""Making a pretrained model's file. Each download is announced first, on standard error."""

import ctypes
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from labelsieve.errors import InputError, ModelError
from labelsieve.local.extras import has_train_extra, require_train_extra

if TYPE_CHECKING:
    from labelsieve.encoders.model import ImageModel

NAME, REVISION = "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"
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
    revision = REVISION if name == NAME else None
    _announce(name, backbone.FILES if is_for_images else text_encoder.FILES, revision)
    print(f"Exporting {name} to {output}.", file=sys.stderr)
    if is_for_images:
        backbone.export_backbone(name, revision, output, size, int8=int8)
    else:
        text_encoder.export_text_encoder(name, output, int8=int8)


def on_a_gpu() -> "ImageModel | None":
    """The default backbone, where CUDA works. The driver is looked for first, since torch takes seconds to import."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    if not has_train_extra():
        return None
    from labelsieve.training import backbone, devices, gpu_backbone

    if (device := devices.device_for("auto")).type == "cpu":
        return None
    _announce(NAME, backbone.FILES, REVISION)
    print(f"Embedding on {devices.name_of(device)}.", file=sys.stderr)
    return gpu_backbone.GpuBackbone(NAME, REVISION, SIZE, device)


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
