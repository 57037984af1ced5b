"""A graph's arithmetic in 8-bit integers.

The weights use 7 bits: without VNNI the full range would overflow, and processors would disagree.
onnxruntime is imported late, so that the package has turned its telemetry off.
"""

import logging
import tempfile
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

import onnx

from labelsieve.arrays import Array

Quantiser = Callable[[onnx.ModelProto], onnx.ModelProto]
_IMAGES_AT_ONCE = 32


def with_integer_products(model: onnx.ModelProto) -> onnx.ModelProto:
    """For a transformer. Each input sets its own scale, so no sample data is needed."""
    from onnxruntime.quantization import quantize_dynamic

    return _quantised(model, partial(quantize_dynamic, op_types_to_quantize=["MatMul"]))


def with_integer_convolutions(images: Array, model: onnx.ModelProto) -> onnx.ModelProto:
    """The normalised `images` set each layer's scale. The last layer, whose logits are averaged, stays in floats."""
    from onnxruntime.quantization import QuantType, quantize_static

    batches = ({"images": images[at : at + _IMAGES_AT_ONCE]} for at in range(0, len(images), _IMAGES_AT_ONCE))
    last = max(at for at, node in enumerate(model.graph.node) if node.op_type == "Conv")
    layers = [node.name for node in model.graph.node[:last] if node.op_type in ("Conv", "Add", "Relu")]
    reader = SimpleNamespace(get_next=partial(next, batches, None))
    settings = {"nodes_to_quantize": layers, "activation_type": QuantType.QUInt8}
    return _quantised(model, partial(quantize_static, calibration_data_reader=reader, **settings))


def _quantised(model: onnx.ModelProto, quantise: Callable[..., None]) -> onnx.ModelProto:
    del model.graph.value_info[:]  # the quantiser infers shapes anew, and fails on the exporter's
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, f"{folder}/floats.onnx")  # onnxruntime 1.20 loses the weights of a model in memory
        logging.disable(logging.WARNING)  # its advice is for other kinds of model
        try:
            quantise(f"{folder}/floats.onnx", f"{folder}/int8.onnx", per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(f"{folder}/int8.onnx")
