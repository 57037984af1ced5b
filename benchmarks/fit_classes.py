"""Fits the chance that a class label is wrong on the sets of class_sets.py, and writes it into the package."""

from dataclasses import replace

import numpy as np

from benchmarks.class_sets import known_sets
from benchmarks.networks import examples, fit_networks, without
from labelsieve.tasks.classes.judgement import POSTERIOR, judge
from labelsieve.tasks.classes.look_alikes import LookAlikes
from labelsieve.tasks.classes.signals import signals_of
from labelsieve.tasks.classes.verdicts import Verdicts

STEPS = 4500
ROWS_A_SET, ROWS_A_LARGE_SET = 200, 800
# Errors that people really made are the scarcest evidence, and the kind that matters.
WEIGHT_OF_CROWD_SOURCES = 3
# Between two classes of a table, errors that all run one way look like a class that some column rules out. That is
# far commoner, and the label is then right.
WEIGHT_OF_ONE_WAY_TABLES = 0.1
# What untouched tables may lose to the flags: on average, and how many may lose over a fiftieth.
MEAN_LOSS, SHARE_LOSING_MUCH = 0.0015, 0.02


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


def sample_of(known, rng):
    verdicts = Verdicts.of(known.probabilities, known.given)
    signals = signals_of(verdicts, known.source, LookAlikes.none(len(known.given)))
    count = ROWS_A_SET if len(known.given) < 4000 else ROWS_A_LARGE_SET
    return examples(known, signals, -verdicts.own, count, prior_weight(known), rng)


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
    sets, rng = known_sets(), np.random.default_rng(0)
    print(f"Fitting on {len(sets):,} sets, of which {sum(not one.wrong.any() for one in sets):,} are clean.")
    np.savez(POSTERIOR, **vars(with_caution(fit_networks((sample_of(one, rng) for one in sets), STEPS), sets)))
