"""The recipe of Hayashi and Taguchi: each image at its own size, batch size 1, and one short pass.

A network learns the easy, right labels first, so stopping early leaves it disagreeing with the wrong ones.
The paper names no optimiser; this uses Adam. One thing is added: the exported weights are an average over the last
steps, because at batch size 1 the very last weights swing with the few images that came last.
"""

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from labelsieve.encoders.decoding import Preprocessing
from labelsieve.randomness import generator
from labelsieve.training.recipe import Job, Trained, loss_of
from labelsieve.training.resnet20 import ResNet20
from labelsieve.training.training_set import TrainingSet

# Two strides of 2 must leave more than one pixel to normalise, and a photograph must not cost minutes.
PREPROCESSING = Preprocessing(min_side=8, max_side=256)
EPOCHS = 1
LEARNING_RATE = 1e-4
_SHARE_OF_AN_EPOCH_AVERAGED = 0.1


def train(images: TrainingSet, job: Job) -> Trained:
    epochs, learning_rate = job.epochs or EPOCHS, job.learning_rate or LEARNING_RATE
    network = ResNet20(len(images.classes), per_image_statistics=True).to(job.device)
    optimiser = torch.optim.Adam(network.parameters(), learning_rate, fused=True)
    steps_averaged = max(1, _SHARE_OF_AN_EPOCH_AVERAGED * len(images))
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / steps_averaged))
    labels = torch.as_tensor(images.labels, device=job.device)
    rng = generator(job.seed, "image order")

    def batch_of(index: int) -> Tensor:
        return torch.from_numpy(PREPROCESSING.normalised(images.image(index)[None])).to(job.device)

    for epoch in range(epochs):
        for step, index in enumerate(rng.permutation(len(images)), epoch * len(images) + 1):
            optimiser.zero_grad()
            loss_of(job.loss, network(batch_of(index)), labels[index : index + 1]).sum().backward()
            optimiser.step()
            averaged.update_parameters(network)
            job.progress("Training", step, epochs * len(images))

    scorer = nn.Sequential(averaged.module, nn.Softmax(dim=1)).eval()
    return Trained(scorer, {"epochs": epochs, "learning_rate": learning_rate})
