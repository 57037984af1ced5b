"""Fitting the small networks of a `Posterior`.

Each leaves out a fifth of the families of sets, so the benchmarks can judge a table by networks that never saw it.
"""

import zlib
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from labelsieve.learning.posterior import Posterior

FOLDS, NETWORKS_A_FOLD = 5, 2
HIDDEN = (48, 24)
BATCH, LEARNING_RATE, WEIGHT_DECAY = 1024, 6e-3, 0.05
# There are far fewer sets than rows, so the signals that a set's rows share are jittered, in standard deviations.
JITTER = 0.15
LAYERS = [f"{layer}_{part}" for layer in ("first", "second", "last") for part in ("weights", "biases")]


def fold_of(family):
    return zlib.crc32(family.encode()) % FOLDS


def without(family, posterior):
    """The networks that were not fitted on that family."""
    return replace(posterior, **{name: getattr(posterior, name)[fold_of(family) :: FOLDS] for name in LAYERS})


def examples(known, signals, suspicion, count, weight, rng):
    """About `count` rows of a set. The sample favours the suspect ones, and its weights undo that."""
    rows = len(suspicion)
    interest = 0.15 + (np.argsort(np.argsort(suspicion)) / rows) ** 4
    chance = np.minimum(1, interest / interest.sum() * count)
    kept = rng.random(rows) < chance
    of_groups, folds = signals.of_groups[signals.group[kept]], np.full(kept.sum(), fold_of(known.family))
    return signals.of_rows[kept], of_groups, known.wrong[kept], weight / rows / chance[kept], folds


def fit_network(inputs, wrong, weights, rows, jitter, steps):
    sizes = (inputs.shape[1], *HIDDEN)
    layers = [nn.Linear(sizes[0], sizes[1]), nn.Linear(sizes[1], sizes[2]), nn.Linear(sizes[2], 1)]
    network = nn.Sequential(layers[0], nn.Hardswish(), layers[1], nn.Hardswish(), layers[2], nn.Flatten(0))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.1)
    noise = jitter * torch.randn(20 * BATCH, sizes[0])
    for start in torch.randint(19 * BATCH, (steps,)):
        batch = rows[torch.randint(len(rows), (BATCH,))]
        logits = network(inputs[batch] + noise[start : start + BATCH])
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(logits, wrong[batch], weights[batch]).backward()
        optimiser.step()
        schedule.step()
    return [np.atleast_2d(part.detach().numpy().T) for layer in layers for part in (layer.weight, layer.bias)]


def fit_networks(samples, steps):
    of_rows, of_groups, wrong, weights, folds = map(np.concatenate, zip(*samples, strict=True))
    inputs = np.hstack([of_rows, of_groups])
    mean, deviation = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float)
    data = [
        torch.tensor(part, dtype=torch.float32)
        for part in ((inputs - mean) / deviation, wrong, weights / weights.mean())
    ]
    jitter = JITTER * (torch.arange(inputs.shape[1]) >= of_rows.shape[1])
    torch.manual_seed(0)
    networks = [
        fit_network(*data, torch.tensor(np.flatnonzero(folds != number % FOLDS)), jitter, steps)
        for number in range(FOLDS * NETWORKS_A_FOLD)
    ]
    layers = dict(zip(LAYERS, map(np.array, zip(*networks, strict=True)), strict=True))
    layers["first_weights"] /= deviation[:, None]  # the standardising goes into the first layer
    layers["first_biases"] -= mean[None] @ layers["first_weights"]
    return Posterior(inputs.min(axis=0), inputs.max(axis=0), **layers, caution=np.array(0.0))
