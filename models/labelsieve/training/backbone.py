"""A pretrained vision transformer as one ONNX file that turns an image into an embedding."""

from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from labelsieve.encoders.card import ModelCard
from labelsieve.encoders.decoding import Preprocessing
from labelsieve.encoders.hub import folder_with
from labelsieve.errors import InputError, ModelError
from labelsieve.training.export import image_graph, write_model
from labelsieve.training.quantising import with_integer_products
from labelsieve.version import __version__

FILES = ["config.json", "model.safetensors"]
_IMAGENET_MEAN, _IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class _Embedder(nn.Module):
    """The class token beside the mean of the patch tokens."""

    def __init__(self, network: Any, size: int) -> None:
        super().__init__()
        self.network = network
        # The position table is resized once here, and not again for every image.
        embeddings = network.embeddings
        tokens = torch.zeros(1, 1 + (size // network.config.patch_size) ** 2, network.config.hidden_size)
        with torch.no_grad():
            embeddings.position_embeddings = nn.Parameter(embeddings.interpolate_pos_encoding(tokens, size, size))

    def forward(self, images: Tensor) -> Tensor:
        tokens = self.network(images).last_hidden_state
        return torch.cat([tokens[:, 0], tokens[:, 1:].mean(dim=1)], dim=1)


def export_backbone(name: str, revision: str | None, output: Path, size: int, *, int8: bool = False) -> None:
    network, card = load_backbone(name, revision, size, "int8" if int8 else "float32")
    graph = image_graph(network, card.preprocessing, "embeddings")
    write_model(with_integer_products(graph) if int8 else graph, card, output)


def load_backbone(
    name: str, revision: str | None, size: int, precision: str = "float32"
) -> tuple[nn.Module, ModelCard]:
    """`name` is a DINOv2 model on Hugging Face, or a folder that holds one. Images are resized to `size` squared."""
    folder = folder_with(name, FILES, revision)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        if transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False).model_type != "dinov2":
            raise InputError(f"{name} is not a DINOv2 model; use facebook/dinov2-small, -base or -large.")
        network = transformers.Dinov2Model.from_pretrained(folder, use_safetensors=True, attn_implementation="eager")
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} does not hold a model; it needs {' and '.join(FILES)}.") from error
    patch: Any = network.config.patch_size
    if size < patch or size % patch:
        raise InputError(f"size is not usable; give a multiple of {patch}.")
    card = ModelCard(
        classes=[],
        preprocessing=Preprocessing(size, size, _IMAGENET_MEAN, _IMAGENET_STD, resample="bicubic"),
        cut=None,
        training={
            "backbone": Path(name).name if Path(name).is_dir() else name,
            **({"revision": revision} if revision else {}),
            "precision": precision,
            "version": __version__,
        },
    )
    return _Embedder(network.float(), size), card
