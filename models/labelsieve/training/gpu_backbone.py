"""A backbone that torch runs on a GPU, since onnxruntime's package for all machines has no CUDA."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from blake3 import blake3

from labelsieve.arrays import Array
from labelsieve.encoders.decoding import Pixels
from labelsieve.encoders.model import ImageModel
from labelsieve.threads import in_parallel
from labelsieve.training.backbone import load_backbone
from labelsieve.training.devices import name_of

# Every batch is filled to this size, so that the same kernels run and no image depends on those beside it.
_BATCH = 64


class GpuBackbone(ImageModel):
    def __init__(self, name: str, revision: str | None, size: int, device: torch.device) -> None:
        network, self.card = load_backbone(name, revision, size)
        self._network, self._device = network.to(device).eval(), device
        self._mean, self._std = torch.tensor([self.card.preprocessing.mean, self.card.preprocessing.std], device=device)
        self.output_width = len(self.run(np.zeros((size, size, 3), np.uint8)))
        self.hash = blake3(repr((name, revision, self.card, name_of(device), torch.__version__)).encode()).hexdigest()

    def run(self, pixels: Pixels) -> Array:
        return self._embedded([pixels])[0]

    def run_each(self, pixels_of: Callable[[int], Pixels | None], rows: Sequence[int]) -> list[Array | None]:
        found: dict[int, Array] = {}
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            decoded = zip(batch, in_parallel(pixels_of, batch), strict=True)
            if readable := {row: pixels for row, pixels in decoded if pixels is not None}:
                found |= zip(readable, self._embedded(list(readable.values())), strict=True)
        return list(map(found.get, rows))

    def _embedded(self, images: list[Pixels]) -> list[Array]:
        batch = torch.from_numpy(np.stack(images + images[:1] * (_BATCH - len(images)))).to(self._device)
        with torch.inference_mode():
            embeddings = self._network(((batch / 255 - self._mean) / self._std).permute(0, 3, 1, 2))
        return list(embeddings[: len(images)].cpu().numpy())
