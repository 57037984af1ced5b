"""A trained network and its card as one ONNX file."""

import copy
import logging
import warnings
from pathlib import Path

import onnx
import torch
from torch import nn
from torch.export import Dim

from labelsieve.atomic import write_atomically
from labelsieve.images.card import ModelCard


def export(scorer: nn.Module, card: ModelCard, path: Path) -> None:
    sides = card.preprocessing
    free_axes = {0: Dim.DYNAMIC} | ({} if sides.min_side == sides.max_side else {2: Dim.DYNAMIC, 3: Dim.DYNAMIC})
    # The exporter reports on torchvision and on its own deprecations, neither of which a user can act on.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            copy.deepcopy(scorer).cpu().eval(),
            (torch.zeros(2, 3, sides.max_side, sides.max_side),),
            input_names=["images"],
            output_names=["probabilities" if card.cut else "embeddings"],
            dynamic_shapes=(free_axes,),
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of the machine that trained it
    onnx.helper.set_model_props(model, card.to_metadata())
    write_atomically(path, model.SerializeToString())
