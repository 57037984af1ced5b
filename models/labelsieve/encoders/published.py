"""The default sentence encoder. It is published as ONNX, so making its file needs no torch."""

from dataclasses import asdict
from pathlib import Path

from labelsieve.atomic import write_atomically
from labelsieve.encoders.session import as_metadata
from labelsieve.encoders.text_model import TextCard

NAME, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
# In int8 it is three times as quick, and finds as much.
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")


def write_default_encoder(output: Path) -> None:
    import onnx

    from labelsieve.encoders.hub import folder_with

    tokenizer, graph = (folder_with(NAME, FILES, REVISION) / file for file in FILES)
    card = TextCard(tokenizer.read_text("utf-8"), "mean", {"backbone": NAME, "revision": REVISION, "precision": "int8"})
    model = onnx.load_from_string(graph.read_bytes())
    onnx.helper.set_model_props(model, as_metadata(asdict(card)))
    write_atomically(output, model.SerializeToString())
