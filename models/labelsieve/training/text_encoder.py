"""A pretrained sentence encoder as one ONNX file."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import torch
import transformers
from torch import Tensor, nn
from torch.export import Dim

from labelsieve.encoders.hub import folder_with
from labelsieve.encoders.text_model import TextCard
from labelsieve.errors import InputError, ModelError
from labelsieve.training.export import graph_of, write_model
from labelsieve.training.quantising import with_integer_products
from labelsieve.version import __version__

FILES = ("config.json", "model.safetensors", "tokenizer.json")
_POOLING = "1_Pooling/config.json"


class _TokenVectors(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, input_ids: Tensor) -> Tensor:
        vectors: Tensor = self.network(input_ids=input_ids).last_hidden_state
        return vectors


def export_text_encoder(name: str, output: Path, *, int8: bool = False) -> None:
    """`name` is a model like BERT on Hugging Face, or a folder that holds one."""
    folder = folder_with(name, FILES)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = (folder / "tokenizer.json").read_text("utf-8")
        network = transformers.AutoModel.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, attn_implementation="eager"
        )
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} does not hold a text encoder; it needs {', '.join(FILES)}.") from error
    if type(network.config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING or network.config.is_encoder_decoder:
        raise InputError(
            f"{name} is not an encoder like BERT; use one such as sentence-transformers/all-MiniLM-L12-v2."
        )
    origin = Path(name).name if Path(name).is_dir() else name
    facts: dict[str, str | int | float] = {"backbone": origin, "precision": "int8" if int8 else "float32"}
    card = TextCard(tokenizer, _pooling_of(name), facts | {"version": __version__})
    example = {"input_ids": (torch.ones(1, 9, dtype=torch.int64), {1: Dim.DYNAMIC})}
    graph = graph_of(_TokenVectors(network.float()), example, "tokens")
    write_model(with_integer_products(graph) if int8 else graph, card, output)


def _pooling_of(name: str) -> Literal["mean", "first"]:
    with suppress(ModelError, OSError, ValueError):
        if json.loads((folder_with(name, [_POOLING]) / _POOLING).read_bytes()).get("pooling_mode_cls_token"):
            return "first"
    return "mean"
