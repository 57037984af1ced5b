"""A trained network and its card as one ONNX file."""

import copy
import logging
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn
from torch.export import Dim

from labelsieve.atomic import write_atomically
from labelsieve.encoders.card import ModelCard
from labelsieve.encoders.decoding import Preprocessing
from labelsieve.encoders.session import as_metadata
from labelsieve.encoders.text_model import TextCard


def image_graph(network: nn.Module, sides: Preprocessing, output: str) -> onnx.ModelProto:
    free_axes = {0: Dim.DYNAMIC} | ({} if sides.min_side == sides.max_side else {2: Dim.DYNAMIC, 3: Dim.DYNAMIC})
    example = {"images": (torch.zeros(2, 3, sides.max_side, sides.max_side), free_axes)}
    return graph_of(copy.deepcopy(network), example, output)


def graph_of(
    network: nn.Module, inputs: dict[str, tuple[torch.Tensor, dict[int, Any]]], output: str
) -> onnx.ModelProto:
    """`inputs` has, by name, an example and its free axes."""
    examples, free_axes = zip(*inputs.values(), strict=True)
    # The exporter reports on torchvision and on its own deprecations, neither of which a user can act on.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.cpu().eval(),
            examples,
            input_names=list(inputs),
            output_names=[output],
            dynamic_shapes=free_axes,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of the machine that trained it
    return model


def write_model(graph: onnx.ModelProto, card: ModelCard | TextCard, path: Path) -> None:
    onnx.helper.set_model_props(graph, as_metadata(asdict(card)))
    write_atomically(path, graph.SerializeToString())
