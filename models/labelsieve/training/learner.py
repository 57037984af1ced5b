"""A network with its optimiser and its averaged weights."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from labelsieve.training.precision import mixed_precision, training_dtype
from labelsieve.training.recipe import Job, loss_of
from labelsieve.training.resnet20 import ResNet20

_MOMENTUM = 0.9
_WEIGHT_DECAY = 5e-4


class Learner:
    def __init__(self, class_count: int, job: Job, steps_to_average: int) -> None:
        self._job = job
        self._network = ResNet20(class_count, per_image_statistics=False)
        self._network.to(job.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._optimiser = torch.optim.SGD(
            self._network.parameters(), momentum=_MOMENTUM, weight_decay=_WEIGHT_DECAY, nesterov=True
        )
        self._scaler = torch.GradScaler(job.device.type, enabled=training_dtype(job.device) == torch.float16)
        average = get_ema_multi_avg_fn(1 - 1 / steps_to_average)
        self.averaged = AveragedModel(self._network, multi_avg_fn=average, use_buffers=True).eval()
        self._parts: list[Any] = [self._network, self.averaged, self._optimiser, self._scaler]

    def step(self, images: Tensor, labels: Tensor, weights: Tensor, learning_rate: float) -> tuple[Tensor, Tensor]:
        """Learns from one batch. Returns the loss and the logits from before the step."""
        self._optimiser.param_groups[0]["lr"] = learning_rate
        self._optimiser.zero_grad()
        with mixed_precision(self._job.device):
            logits = self._network(images).float()
        loss = (loss_of(self._job.loss, logits, labels) * weights).mean()
        self._scaler.scale(loss).backward()
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self.averaged.update_parameters(self._network)
        return loss.detach(), logits.detach()

    def state(self) -> list[object]:
        return [part.state_dict() for part in self._parts]

    def restore(self, state: list[dict[str, object]]) -> None:
        for part, saved in zip(self._parts, state, strict=True):
            part.load_state_dict(saved)


class Scorer(nn.Module):
    """Probabilities, from the mean of an image's logits and its mirror image's where training had flips."""

    def __init__(self, network: nn.Module, *, flips: bool) -> None:
        super().__init__()
        self.network, self.flips = network, flips

    def forward(self, images: Tensor) -> Tensor:
        logits: Tensor = self.network(images)
        return ((logits + self.network(images.flip(3))) / 2 if self.flips else logits).softmax(dim=1)
