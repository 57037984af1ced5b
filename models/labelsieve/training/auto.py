"""The default recipe: minibatches at one size, a learning rate from a range test, and a stop before memorising.

After the first third, the labels that are plainly wrong sit out each epoch, so that they are not learnt.
"""

import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from labelsieve.arrays import Indexes, Mask
from labelsieve.encoders.decoding import Preprocessing
from labelsieve.tasks.classes.calibration import Calibration
from labelsieve.training import range_test, stopping
from labelsieve.training.batches import Batches
from labelsieve.training.learner import Learner, Scorer
from labelsieve.training.quantising import with_integer_convolutions
from labelsieve.training.recipe import Job, Trained
from labelsieve.training.training_set import TrainingSet

PREPROCESSING = Preprocessing(min_side=32, max_side=32)
EPOCHS = 30
_WARM_UP_SHARE = 0.15
_SHARE_BEFORE_SIFTING = 1 / 3
# Under heavy noise the close calls must stay in, or the network would freeze its own first guess at the boundary.
_PLAINLY_WRONG = 0.8
_MAE_RATE_FACTOR = 0.2  # at the rate that suits cross-entropy, MAE collapses to one class
_FEWEST_STEPS_AN_EPOCH = 32
_SCORING_BATCH, _IMAGES_TO_CALIBRATE_ON = 64, 500
_WEIGHT_OF_LATEST_LOGITS = 0.4


@dataclass
class _Run:
    """All that a checkpoint holds, beside the learner."""

    learning_rate: float
    recent_logits: Tensor
    epoch: int = 0
    best_losses: Tensor | None = None
    good_epoch: int = 0
    good_weights: dict[str, Any] = field(default_factory=dict)


def train(images: TrainingSet, job: Job) -> Trained:
    epochs, class_count = job.epochs or EPOCHS, len(images.classes)
    batches = Batches(images, PREPROCESSING, job.device)
    labels = torch.as_tensor(images.labels, device=job.device)
    rows, held_out = stopping.hold_out(images.labels, job.seed)
    batch_size = int(np.clip(len(rows) // _FEWEST_STEPS_AN_EPOCH, 8, 64 if len(rows) < 50_000 else 256))
    steps = max(1, len(rows) // batch_size)
    learner = Learner(class_count, job, steps_to_average=steps)
    scorer = Scorer(learner.averaged, flips=job.flips).eval()

    def probabilities_of(chosen: Tensor) -> Tensor:
        with torch.no_grad():
            return torch.cat([scorer(batches.plain(part)).cpu() for part in chosen.split(_SCORING_BATCH)])

    if saved := job.checkpoint.load():
        learner.restore(saved["learner"])
        run = _Run(**saved["run"])
    else:
        learning_rate = job.learning_rate or _find_learning_rate(batches, labels, rows, batch_size, class_count, job)
        run = _Run(learning_rate, torch.zeros(len(images), class_count))

    run.recent_logits = run.recent_logits.to(job.device)
    while run.epoch < epochs and run.epoch - run.good_epoch < stopping.PATIENCE:
        generator = torch.Generator().manual_seed(job.seed % 2**32 * 1000 + run.epoch)
        weights = torch.ones(len(images), device=job.device)
        if run.epoch >= _SHARE_BEFORE_SIFTING * epochs:
            weights[_suspects(rows, run.recent_logits, images.labels, job.confirmed)] = 0
        shuffled = rows[torch.randperm(len(rows), generator=generator)]
        for step, batch in enumerate(shuffled.tensor_split(steps), run.epoch * steps):
            rate = run.learning_rate * _one_cycle((step + 0.5) / (epochs * steps))
            pixels = batches.augmented(batch, generator, flips=job.flips)
            _, logits = learner.step(pixels, labels[batch], weights[batch], rate)
            run.recent_logits[batch] = run.recent_logits[batch].lerp(logits, _WEIGHT_OF_LATEST_LOGITS)
            job.progress("Training", step + 1, epochs * steps)
        run.epoch += 1

        losses = stopping.held_out_losses(probabilities_of(held_out), torch.as_tensor(images.labels)[held_out])
        if run.best_losses is None or losses.sum() < run.best_losses.sum():
            run.best_losses = losses
        if not stopping.is_clearly_worse(losses, run.best_losses):
            run.good_epoch, run.good_weights = run.epoch, copy.deepcopy(scorer.state_dict())
        job.checkpoint.save({"learner": learner.state(), "run": vars(run)})

    scorer.load_state_dict(run.good_weights)
    sample = batches.plain(rows[:: 1 + len(rows) // _IMAGES_TO_CALIBRATE_ON]).contiguous().cpu().numpy()
    facts: dict[str, Any] = {"epochs": run.good_epoch, "learning_rate": run.learning_rate, "precision": "int8"}
    return Trained(scorer, facts, partial(with_integer_convolutions, sample))


def _find_learning_rate(
    batches: Batches, labels: Tensor, rows: Tensor, batch_size: int, class_count: int, job: Job
) -> float:
    trial, generator = Learner(class_count, job, steps_to_average=1), torch.Generator().manual_seed(job.seed)
    weights = torch.ones(batch_size, device=job.device)
    done = iter(range(1, range_test.STEPS + 1))

    def loss_after_step_at(rate: float) -> float:
        batch = rows[torch.randint(len(rows), (batch_size,), generator=generator)]
        loss, _ = trial.step(batches.augmented(batch, generator, flips=job.flips), labels[batch], weights, rate)
        job.progress("Finding the learning rate", next(done), range_test.STEPS)
        return float(loss)

    return range_test.find_learning_rate(loss_after_step_at) * (_MAE_RATE_FACTOR if job.loss == "mae" else 1)


def _suspects(rows: Tensor, logits: Tensor, labels: Indexes, confirmed: Mask) -> Tensor:
    """The rows that are plainly wrong, going by what the network said of them in the last few epochs."""
    scores, given = logits[rows].cpu().double().numpy()[None], labels[rows.numpy()]
    # People's errors go to look-alikes and not to all classes, so with many classes the chance is understated.
    least = max(0.05, 0.5 / logits.shape[1])
    is_suspect = Calibration.fit(scores, given).suspects(scores, given, (least, _PLAINLY_WRONG))
    return rows[torch.from_numpy(is_suspect & ~confirmed[rows.numpy()])]


def _one_cycle(position: float) -> float:
    """The share of the full learning rate: up from nothing, then down to nothing."""
    return min(position / _WARM_UP_SHARE, (1 - position) / (1 - _WARM_UP_SHARE))
