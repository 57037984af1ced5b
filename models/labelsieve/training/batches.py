"""Minibatches of a training set whose images have one size, on the device that trains."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from labelsieve.encoders.decoding import Preprocessing
from labelsieve.training.training_set import TrainingSet

_LARGEST_SHIFT = 3
_SHARE_OF_GPU_MEMORY = 0.5


class Batches:
    """The whole set lives on a GPU where it fits. Otherwise each batch is read from the set's file."""

    def __init__(self, images: TrainingSet, preprocessing: Preprocessing, device: torch.device) -> None:
        self._device = device
        self._stored = images.pixels.reshape(len(images), *images.shapes[0])
        free_bytes = torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else 0
        fits = images.pixels.nbytes < _SHARE_OF_GPU_MEMORY * free_bytes
        self._on_device = torch.tensor(self._stored, device=device) if fits else None
        self._mean, self._std = torch.tensor([preprocessing.mean, preprocessing.std], device=device)

    def plain(self, rows: Tensor) -> Tensor:
        """Normalised, with the channels last in memory, where convolutions are quickest."""
        if self._on_device is None:
            pixels = torch.from_numpy(self._stored[rows.numpy()]).to(self._device)
        else:
            pixels = self._on_device[rows.to(self._device)]
        normalised: Tensor = (pixels / 255 - self._mean) / self._std
        return normalised.permute(0, 3, 1, 2)

    def augmented(self, rows: Tensor, generator: torch.Generator, *, flips: bool) -> Tensor:
        """Each image shifted by a few pixels and, with `flips`, mirrored half of the time."""
        images = self.plain(rows)
        count, _, height, width = images.shape
        top, left = torch.randint(2 * _LARGEST_SHIFT + 1, (2, count, 1), generator=generator)
        down, across = top + torch.arange(height), left + torch.arange(width)
        if flips:
            across = torch.where(torch.rand(count, 1, generator=generator) < 0.5, across.flip(1), across)
        padded = pad(images, [_LARGEST_SHIFT] * 4, mode="reflect").permute(0, 2, 3, 1)
        picked = (torch.arange(count)[:, None, None], down[:, :, None], across[:, None, :])
        return padded[tuple(index.to(self._device) for index in picked)].permute(0, 3, 1, 2)
