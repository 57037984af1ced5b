"""Image and text embeddings for the benchmarks. They take most of the time, so they are kept between runs."""

import hashlib
import tempfile
from pathlib import Path

import diskcache
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from benchmarks.common import WORK, panel
from labelsieve import ImageModel
from labelsieve.threads import in_parallel

TEXT_ENCODER = "Xenova/all-MiniLM-L6-v2"


def backbone_file(size, int8=False):
    path = WORK / f"backbone-{size}{'-int8' * int8}.onnx"
    if not path.exists():
        from labelsieve.training.backbone import export_backbone

        WORK.mkdir(exist_ok=True)
        export_backbone("facebook/dinov2-small", path, size, int8=int8)
    return path


def embeddings_of(contents, size, int8=False):
    model = ImageModel(backbone_file(size, int8))
    with diskcache.Cache(WORK / f"embeddings-{model.hash[:12]}") as store:

        def embed(content):
            key = hashlib.sha256(content).digest()
            if key not in store:
                store[key] = model.run(model.card.preprocessing.pixels_of(content)).tobytes()
            return np.frombuffer(store[key], np.float32)

        return np.array(in_parallel(embed, contents))


def case_embeddings(case, size, most=None, int8=False):
    """An image case's embeddings, given labels and true labels."""
    with tempfile.TemporaryDirectory() as scratch:
        truth = panel("image_cases").write(case, Path(scratch))[:most]
        features = embeddings_of([Path(scratch, name).read_bytes() for name in truth.index], size, int8)
    return features, np.array([name.split("/")[0] for name in truth.index]), truth.to_numpy(str)


def text_embeddings(texts):
    """The mean of all-MiniLM-L6-v2's token vectors, at length 1."""
    path = WORK / f"texts-{hashlib.sha256(repr(texts).encode()).hexdigest()[:12]}.npy"
    if not path.exists():
        tokenizer = Tokenizer.from_file(hf_hub_download(TEXT_ENCODER, "tokenizer.json"))
        tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(hf_hub_download(TEXT_ENCODER, "onnx/model.onnx"), options)

        def embed(text):
            ids = np.array([tokenizer.encode(text).ids])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            return session.run(None, inputs)[0][0].mean(axis=0)

        WORK.mkdir(exist_ok=True)
        np.save(path, normalize(in_parallel(embed, texts)).astype(np.float32))
    return np.load(path)
