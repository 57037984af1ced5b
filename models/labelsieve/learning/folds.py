"""Splitting rows at random into parts."""

import heapq
from collections.abc import Callable

import numpy as np

from labelsieve.arrays import Array, Indexes
from labelsieve.errors import InputError
from labelsieve.randomness import generator
from labelsieve.threads import in_parallel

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


def by_fold(folds: Indexes, work: Callable[[int, Indexes], Array]) -> Array:
    """`work` takes a fold and its rows. Its answers come back in the order of the rows."""
    members = {fold: np.flatnonzero(folds == fold) for fold in np.flatnonzero(np.bincount(folds)).tolist()}
    answers = in_parallel(lambda fold: work(fold, members[fold]), members)
    joined = np.empty((len(folds), *answers[0].shape[1:]), answers[0].dtype)
    for rows, answer in zip(members.values(), answers, strict=True):
        joined[rows] = answer
    return joined


def renumbered(folds: Indexes) -> Indexes:
    """Those of some rows, from 0 without gaps, and at least two."""
    folds = np.unique(folds, return_inverse=True)[1]
    return folds if folds.any() else np.arange(len(folds)) % 2
