"""Fits the chance that a class label is wrong on the sets of class_sets.py, and writes it into the package.

Each network leaves out a fifth of the families, so the benchmarks can judge a table by one that never saw it.
"""

import zlib
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from benchmarks.class_sets import known_sets
from labelsieve.classification.judgement import judge
from labelsieve.classification.posterior import SHIPPED, Posterior, shipped
from labelsieve.classification.signals import signals_of
from labelsieve.classification.verdicts import Verdicts

FOLDS, NETWORKS_A_FOLD = 5, 2
HIDDEN = (48, 24)
STEPS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 4500, 1024, 6e-3, 0.05
# There are far fewer sets than rows, so the signals that a set's rows share are jittered, in standard deviations.
JITTER = 0.15
ROWS_A_SET, ROWS_A_LARGE_SET = 200, 800
# Errors that people really made are the scarcest evidence, and the kind that matters.
WEIGHT_OF_CROWD_SOURCES = 3
# Between two classes of a table, errors that all run one way look like a class that some column rules out. That is
# far commoner, and the label is then right.
WEIGHT_OF_ONE_WAY_TABLES = 0.1
# What untouched tables may lose to the flags: on average, and how many may lose over a fiftieth.
MEAN_LOSS, SHARE_LOSING_MUCH = 0.0015, 0.02
LAYERS = [f"{layer}_{part}" for layer in ("first", "second", "last") for part in ("weights", "biases")]


def fold_of(family):
    return zlib.crc32(family.encode()) % FOLDS


def without(family, posterior=None):
    """The networks that were not fitted on that family."""
    posterior = posterior or shipped()
    return replace(posterior, **{name: getattr(posterior, name)[fold_of(family) :: FOLDS] for name in LAYERS})


def judged(known, posterior):
    classes = [f"class {position}" for position in range(known.probabilities.shape[1])]
    return judge(known.probabilities, known.given, classes, known.source, posterior)


def prior_weight(known):
    if known.family.startswith(("cifar", "news")):
        return WEIGHT_OF_CROWD_SOURCES * (1 + (len(known.given) >= 4000))
    runs_one_way = known.probabilities.shape[1] == 2 and len(set(known.given[known.wrong])) == 1
    return (
        WEIGHT_OF_ONE_WAY_TABLES if known.source.kind == "table" and runs_one_way and known.wrong.mean() > 0.02 else 1
    )


def examples(known, rng):
    """A sample that favours the suspect rows, weighted so that each set counts alike and nothing is biased."""
    verdicts = Verdicts.of(known.probabilities, known.given)
    signals, rows = signals_of(known.probabilities, verdicts, known.source), len(known.given)
    interest = 0.15 + (np.argsort(np.argsort(-verdicts.own)) / rows) ** 4
    chance = np.minimum(1, interest / interest.sum() * (ROWS_A_SET if rows < 4000 else ROWS_A_LARGE_SET))
    kept = rng.random(rows) < chance
    weights = prior_weight(known) / rows / chance[kept]
    of_pairs = signals.of_pairs[signals.pair[kept]]
    return signals.of_rows[kept], of_pairs, known.wrong[kept], weights, np.full(kept.sum(), fold_of(known.family))


def fit_network(inputs, wrong, weights, rows, jitter):
    sizes = (inputs.shape[1], *HIDDEN)
    layers = [nn.Linear(sizes[0], sizes[1]), nn.Linear(sizes[1], sizes[2]), nn.Linear(sizes[2], 1)]
    network = nn.Sequential(layers[0], nn.Hardswish(), layers[1], nn.Hardswish(), layers[2], nn.Flatten(0))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, STEPS, pct_start=0.1)
    noise = jitter * torch.randn(20 * BATCH, sizes[0])
    for start in torch.randint(19 * BATCH, (STEPS,)):
        batch = rows[torch.randint(len(rows), (BATCH,))]
        logits = network(inputs[batch] + noise[start : start + BATCH])
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(logits, wrong[batch], weights[batch]).backward()
        optimiser.step()
        schedule.step()
    return [np.atleast_2d(part.detach().numpy().T) for layer in layers for part in (layer.weight, layer.bias)]


def fit_networks(sets):
    rng = np.random.default_rng(0)
    of_rows, of_pairs, wrong, weights, folds = map(
        np.concatenate, zip(*(examples(one, rng) for one in sets), strict=True)
    )
    inputs = np.hstack([of_rows, of_pairs])
    mean, deviation = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float)
    data = [
        torch.tensor(part, dtype=torch.float32)
        for part in ((inputs - mean) / deviation, wrong, weights / weights.mean())
    ]
    jitter = JITTER * (torch.arange(inputs.shape[1]) >= of_rows.shape[1])
    torch.manual_seed(0)
    networks = [
        fit_network(*data, torch.tensor(np.flatnonzero(folds != number % FOLDS)), jitter)
        for number in range(FOLDS * NETWORKS_A_FOLD)
    ]
    layers = dict(zip(LAYERS, map(np.array, zip(*networks, strict=True)), strict=True))
    layers["first_weights"] /= deviation[:, None]  # the standardising goes into the first layer
    layers["first_biases"] -= mean[None] @ layers["first_weights"]
    return Posterior(inputs.min(axis=0), inputs.max(axis=0), **layers, caution=np.array(0.0))


def with_caution(posterior, sets):
    """The least caution at which real, untouched tables lose little to networks that never saw them."""
    untouched = [one for one in sets if one.is_real_table and not one.wrong.any() and len(one.given) >= 300]
    for caution in np.arange(0, 3, 0.1):
        posterior = replace(posterior, caution=np.array(caution))
        losses = np.array([judged(one, without(one.family, posterior)).flagged.mean() for one in untouched])
        if losses.mean() <= MEAN_LOSS and np.mean(losses > 0.02) <= SHARE_LOSING_MUCH:
            break
    print(f"At caution {caution:.1f}, {len(untouched)} untouched tables lose {losses.mean():.2%} on average.")
    return posterior


if __name__ == "__main__":
    sets = known_sets()
    print(f"Fitting on {len(sets):,} sets, of which {sum(not one.wrong.any() for one in sets):,} are clean.")
    np.savez(SHIPPED, **vars(with_caution(fit_networks(sets), sets)))
