"""What the class and the numeric sets with known errors share."""

import warnings
import zlib

import diskcache
import numpy as np
from joblib import Parallel, delayed

from benchmarks.common import WORK
from labelsieve.threads import thread_count


def family_of(table_name):
    """Tables that are named `table_column` can share their rows."""
    return table_name.split("_")[0]


def log_uniform(low, high, rng):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def made(name, recipe, folder):
    """Making them all takes most of a fit's time, so they are kept between runs."""
    with diskcache.Cache(WORK / folder, eviction_policy="none") as store, warnings.catch_warnings(action="ignore"):
        if name not in store:
            store[name] = recipe(np.random.default_rng(zlib.crc32(name.encode())))
        return store[name]


def made_from(recipes, folder):
    """`recipes` has, by name, functions from a random generator to some sets."""
    groups = Parallel(thread_count())(delayed(made)(*entry, folder) for entry in recipes.items())
    return [one for group in groups for one in group]
