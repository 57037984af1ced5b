"""Nearest neighbours, the same on any number of threads."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from labelsieve.arrays import Array, Indexes
from labelsieve.threads import in_parallel, single_threaded_blas, thread_pools

_QUERIES_A_BLOCK = 4096


def nearest(points: Array, queries: Array, count: int) -> Indexes:
    """For each query, the positions of its `count` nearest points, nearest first."""
    search = NearestNeighbors(n_neighbors=count).fit(points)

    def search_block(start: int) -> Indexes:
        # scikit-learn's own threads settle ties in an order that depends on how many there are.
        with single_threaded_blas, thread_pools().select(user_api="openmp").limit(limits=1):
            found: Indexes = search.kneighbors(queries[start : start + _QUERIES_A_BLOCK], return_distance=False)
        return found

    return np.concatenate(in_parallel(search_block, range(0, len(queries), _QUERIES_A_BLOCK)))


def nearest_others(points: Array, count: int) -> Indexes:
    """For each point, its `count` nearest neighbours, itself left out."""
    found = nearest(points, points, count + 1)
    # Among repeated rows a point need not come first, or at all.
    itself_last = np.argsort(found == np.arange(len(points))[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last[:, :count], axis=1)
