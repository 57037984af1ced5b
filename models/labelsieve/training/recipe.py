"""What a training recipe is given, and what it answers."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, one_hot

from labelsieve.arrays import Mask
from labelsieve.progress import Progress
from labelsieve.training.checkpoint import Checkpoint
from labelsieve.training.quantising import Quantiser

LossName = Literal["ce", "mae"]


@dataclass(frozen=True, kw_only=True)
class Job:
    """`epochs` and `learning_rate` are None where the recipe chooses."""

    loss: LossName
    epochs: int | None
    learning_rate: float | None
    seed: int
    device: torch.device
    flips: bool
    confirmed: Mask  # labels that a person has checked, which are never left out
    progress: Progress
    checkpoint: Checkpoint


@dataclass(frozen=True)
class Trained:
    """`scorer` maps normalised images to probabilities."""

    scorer: nn.Module
    facts: dict[str, str | int | float]
    quantiser: Quantiser | None = None


def loss_of(name: LossName, logits: Tensor, labels: Tensor) -> Tensor:
    """One loss for each image."""
    if name == "ce":
        return cross_entropy(logits, labels, reduction="none")
    return (logits.softmax(dim=1) - one_hot(labels, logits.shape[1])).abs().sum(dim=1)
