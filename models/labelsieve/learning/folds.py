"""Splitting rows at random into parts."""

import heapq

import numpy as np

from labelsieve.arrays import Indexes
from labelsieve.errors import InputError
from labelsieve.randomness import generator

FOLDS, FEWEST_FOLDS = 5, 3


def assign_folds(rows: int, folds: int, seed: int, groups: Indexes | None = None, fewest: int | None = None) -> Indexes:
    """The fold of each row. Rows of one group share a fold, and the folds are as even as the groups allow.

    Too few groups for that many folds are a fold each, down to `fewest`.
    """
    rng = generator(seed, "folds")
    if groups is None:
        return rng.permutation(rows) % folds

    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(sizes) < (fewest := fewest or folds):
        raise InputError(f"groups has {len(sizes)} different values and {fewest} are needed; use finer groups or none.")
    shuffled = rng.permutation(len(sizes))
    fold_of_group = np.empty(len(sizes), dtype=np.intp)
    loads = [(0, fold) for fold in range(folds)]
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        load, fold = loads[0]
        fold_of_group[group] = fold
        heapq.heapreplace(loads, (load + int(sizes[group]), fold))
    return fold_of_group[group_of_row]
