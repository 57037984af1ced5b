"""Prints the constants of the model for several class labels that suit the five crowd sets best."""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss

from benchmarks.annotators import CLASS_SETS, accuracy, votes_of
from benchmarks.common import show
from labelsieve.data.keys import read_keys
from labelsieve.limits import LIBRARY_LIMITS
from labelsieve.tasks.classes.votes import ClassVotes, Constants


def figures_of(votes, constants):
    classes, given = np.unique(votes.label, return_inverse=True)
    items, sources = (read_keys(votes[name], name, len(votes), LIBRARY_LIMITS) for name in ("item", "worker"))
    judgement = ClassVotes(items, sources, len(classes), None, constants).judge(given)
    loss = log_loss(votes.label != votes.true, judgement.probability.clip(1e-4, 1 - 1e-4))
    return accuracy(votes, classes[judgement.verdicts.predicted]), loss


if __name__ == "__main__":
    sets, grid = list(map(votes_of, CLASS_SETS)), list(product((1, 3, 5, 10), (0, 0.5, 1), (0.1, 0.3, 0.5)))
    means = [np.mean([figures_of(votes, Constants(*values)) for votes in sets], axis=0) for values in grid]
    figures = pd.DataFrame(means, [str(Constants(*values)) for values in grid], ["accuracy", "log loss"]).round(3)
    show(
        "The best", figures.sort_values(["accuracy", "log loss"], ascending=[False, True])[:6].rename_axis("constants")
    )
