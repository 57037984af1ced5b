"""A network with its optimiser and its averaged weights."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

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
        self.averaged, self._has_learnt = copy.deepcopy(self._network).eval(), False
        self._decay = 1 - 1 / steps_to_average
        # Listed once: torch's AveragedModel would walk the network at every step, which takes as long as a GPU's step.
        self._to_average: list[Any] = [
            [one for one in network.state_dict().values() if one.is_floating_point()]
            for network in (self.averaged, self._network)
        ]
        self._graphs: dict[int, Callable[..., Any]] = {}
        self._parts: list[Any] = [self._network, self.averaged, self._optimiser, self._scaler]

    def step(self, images: Tensor, labels: Tensor, weights: Tensor, learning_rate: float) -> tuple[Tensor, Tensor]:
        """Learns from one batch. Returns the loss and the logits from before the step."""
        self._optimiser.param_groups[0]["lr"] = learning_rate
        self._optimiser.zero_grad()
        with mixed_precision(self._job.device):
            logits = self._forward_for(images)(images).float()
        loss = (loss_of(self._job.loss, logits, labels) * weights).mean()
        self._scaler.scale(loss).backward()
        self._scaler.step(self._optimiser)
        self._scaler.update()
        get_ema_multi_avg_fn(self._decay * self._has_learnt)(*self._to_average, None)
        self._has_learnt = True
        return loss.detach(), logits.detach()

    def _forward_for(self, images: Tensor) -> Callable[..., Any]:
        """A GPU runs so small a network faster than Python can ask for it, so each size of batch is a CUDA graph."""
        if images.is_cuda and len(images) not in self._graphs:
            torch.autograd.graph.set_warn_on_accumulate_grad_stream_mismatch(False)  # recording has its own stream
            self._graphs[len(images)] = torch.cuda.make_graphed_callables(nn.Sequential(self._network), (images,))
        return self._graphs.get(len(images), self._network)

    def state(self) -> list[object]:
        return [part.state_dict() for part in self._parts]

    def restore(self, state: list[dict[str, object]]) -> None:
        self._has_learnt = True
        for part, saved in zip(self._parts, state, strict=True):
            if saved:  # a device that needs no loss scaling saves none, and a scaler refuses that
                part.load_state_dict(saved)


class Scorer(nn.Module):
    """Probabilities, from the mean of an image's logits and its mirror image's where training had flips."""

    def __init__(self, network: nn.Module, *, flips: bool) -> None:
        super().__init__()
        self.network, self.flips = network, flips

    def forward(self, images: Tensor) -> Tensor:
        views = [images, images.flip(3)] if self.flips else [images]
        logits: Tensor = self.network(torch.cat(views))
        return logits.reshape(len(views), -1, logits.shape[1]).mean(dim=0).softmax(dim=1)
