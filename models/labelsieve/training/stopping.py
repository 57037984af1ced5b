"""Stopping before the network memorises, by its loss on images that it does not train on.

Their labels are noisy too, but noise cannot be predicted from an unseen image: their loss falls while the network
learns the classes, and rises when it starts to learn the wrong labels.
"""

import numpy as np
import torch
from torch import Tensor

from labelsieve.arrays import Indexes
from labelsieve.randomness import generator

_HELD_OUT_SHARE = 0.04
_FEWEST_HELD_OUT, _MOST_HELD_OUT = 60, 1000
_STANDARD_ERRORS = 2
# Early on, a high learning rate can raise the loss for a few epochs.
PATIENCE = 5


def hold_out(labels: Indexes, seed: int) -> tuple[Tensor, Tensor]:
    """The rows to train on, and those to watch. A class gives at most one in seven of its images."""
    wanted = np.clip(_HELD_OUT_SHARE * len(labels), _FEWEST_HELD_OUT, _MOST_HELD_OUT)
    share = min(1 / 7, wanted / len(labels))
    shuffled = generator(seed, "held out").permutation(len(labels))
    is_held = np.zeros(len(labels), dtype=bool)
    for label, size in enumerate(np.bincount(labels)):
        is_held[shuffled[labels[shuffled] == label][: min(size // 7, round(share * size))]] = True
    return torch.from_numpy(np.flatnonzero(~is_held)), torch.from_numpy(np.flatnonzero(is_held))


def held_out_losses(probabilities: Tensor, labels: Tensor) -> Tensor:
    """Each label's surprise, at the share of random labels and the softening that suit these predictions best.

    Without those allowances, a network that has only become surer of the classes would seem to be getting worse.
    """
    softened = ((probabilities[:, :, None] + 1e-30).log() * torch.linspace(0.4, 1, 7)).softmax(dim=1)
    own = softened[torch.arange(len(labels)), labels, :, None]
    random_share = torch.linspace(0.001, 0.95, 40)
    losses = -((1 - random_share) * own + random_share / probabilities.shape[1]).log().flatten(1)
    return losses[:, losses.sum(dim=0).argmin()]


def is_clearly_worse(losses: Tensor, best_losses: Tensor) -> bool:
    """A paired comparison of the same images at two epochs."""
    rise = losses - best_losses
    return len(rise) > 1 and bool(rise.mean() > _STANDARD_ERRORS * rise.std() / len(rise) ** 0.5)
