"""A trained network and its card as one ONNX file."""

import copy
import logging
import tempfile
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
from labelsieve.encoders.session import as_metadata


def export(scorer: nn.Module, card: ModelCard, path: Path, *, int8: bool = False) -> None:
    sides = card.preprocessing
    free_axes = {0: Dim.DYNAMIC} | ({} if sides.min_side == sides.max_side else {2: Dim.DYNAMIC, 3: Dim.DYNAMIC})
    example = {"images": (torch.zeros(2, 3, sides.max_side, sides.max_side), free_axes)}
    output = "probabilities" if card.cut else "embeddings"
    write_graph(copy.deepcopy(scorer), example, output, as_metadata(asdict(card)), path, int8=int8)


def write_graph(
    network: nn.Module,
    inputs: dict[str, tuple[torch.Tensor, dict[int, Any]]],
    output: str,
    metadata: dict[str, str],
    path: Path,
    *,
    int8: bool,
) -> None:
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
    model = _quantised(model) if int8 else model
    onnx.helper.set_model_props(model, metadata)
    write_atomically(path, model.SerializeToString())


def _quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """The products with weights in 8-bit integers. Each input sets its own scale, so no sample data is needed."""
    from onnxruntime.quantization import quantize_dynamic  # late, so that the package has turned its telemetry off

    del model.graph.value_info[:]  # the quantiser infers shapes anew, and fails on the exporter's
    with tempfile.TemporaryDirectory() as folder:
        logging.disable(logging.WARNING)  # its advice is for other kinds of model
        try:
            # Without VNNI, weights of the full range would overflow, and processors would disagree.
            quantize_dynamic(model, f"{folder}/int8.onnx", ["MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(f"{folder}/int8.onnx")
