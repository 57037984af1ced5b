"""DINOv2-small embeddings for the benchmarks. They take most of the time, so they are kept between runs."""

import hashlib

import diskcache
import numpy as np

from benchmarks.common import WORK
from labelsieve import ImageModel
from labelsieve.threads import in_parallel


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
