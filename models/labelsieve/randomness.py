"""Random numbers that depend on the seed and on nothing else."""

import zlib

import numpy as np


def generator(seed: int, purpose: str) -> np.random.Generator:
    """A stream for one purpose.

    It differs from `default_rng(seed)`, with which the caller may have shuffled the rows or planted errors in them.
    """
    return np.random.default_rng([zlib.crc32(purpose.encode()), seed])
