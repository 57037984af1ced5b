"""Nearest neighbours, the same on any number of threads."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from labelsieve.arrays import Floats, Indexes
from labelsieve.encoding import unit_scaled
from labelsieve.errors import InputError
from labelsieve.inputs.table import Table
from labelsieve.regression.method import Rows
from labelsieve.threads import in_parallel, single_threaded_blas, thread_pools

_QUERIES_A_BLOCK = 4096


def nearest(points: Floats, queries: Floats, count: int) -> Indexes:
    """For each query, the positions of its `count` nearest points, nearest first."""
    search = NearestNeighbors(n_neighbors=count).fit(points)

    def search_block(start: int) -> Indexes:
        # scikit-learn's own threads settle ties in an order that depends on how many there are.
        with single_threaded_blas, thread_pools().limit(limits=1, user_api="openmp"):
            found: Indexes = search.kneighbors(queries[start : start + _QUERIES_A_BLOCK], return_distance=False)
        return found

    return np.concatenate(in_parallel(search_block, range(0, len(queries), _QUERIES_A_BLOCK)))


def nearest_others(points: Floats, count: int) -> Indexes:
    """For each point, its `count` nearest neighbours, itself left out."""
    found = nearest(points, points, count + 1)
    # Among repeated rows a point need not come first, or at all.
    itself_last = np.argsort(found == np.arange(len(points))[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last[:, :count], axis=1)


def points_for_editing(rows: Rows, neighbours: int) -> Floats:
    """The scaled features, for the methods that compare each row with its neighbours and fit no model."""
    if not isinstance(rows.evidence, Table):
        raise InputError("predictions cannot be used by reg_enn or disc_enn; send features, or choose another method.")
    if rows.groups is not None:
        raise InputError("groups cannot be used by reg_enn or disc_enn; leave it out, or choose another method.")
    rows.require(neighbours + 1)
    return unit_scaled(rows.evidence)
