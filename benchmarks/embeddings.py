"""Image and text embeddings for the benchmarks. They take most of the time, so they are kept between runs."""

import hashlib
import tempfile
from pathlib import Path

import diskcache
import numpy as np

from benchmarks.common import WORK, panel
from labelsieve import ImageModel, TextModel, embed_texts
from labelsieve.context import Context
from labelsieve.encoders.published import write_default_encoder
from labelsieve.local.backbones import NAME, REVISION
from labelsieve.local.disk_cache import DiskCache
from labelsieve.threads import in_parallel


def backbone_file(size, int8=False):
    path = WORK / f"backbone-{size}{'-int8' * int8}.onnx"
    if not path.exists():
        from labelsieve.training.backbone import export_backbone

        WORK.mkdir(exist_ok=True)
        export_backbone(NAME, REVISION, path, size, int8=int8)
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


def text_encoder_file():
    path = WORK / "text-encoder.onnx"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        write_default_encoder(path)
    return path


def encoded_texts(texts):
    return embed_texts(texts, TextModel(text_encoder_file()), Context(cache=DiskCache(WORK / "text-embeddings")))
