import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve.tasks.numbers.selection import SampleSelection


def kept_by_the_papers_equations(noise, h, eta, c):
    """Equations 6 to 10, one candidate size at a time."""
    n, ascending = len(noise), sorted(noise)

    def root(size):
        return math.sqrt((h * (math.log(size / h) + 1) - math.log(eta)) / size)

    def epsilon(size):
        return 1 / (1 - root(size))  # 6

    def objective(size):
        t = (sum(e**2 for e in ascending[:size]) / size) / (sum(e**2 for e in ascending) / n)  # 7
        beta = epsilon(n) / epsilon(size) * (1 + c) - c  # 8
        return (beta - t) * epsilon(size)  # 9

    return max((size for size in range(1, n + 1) if size > h and root(size) < 1), key=objective, default=n)  # 10


@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(1, 200),
    capacity=st.floats(0.01, 0.7),
    eta=st.floats(0.001, 0.5),
    c=st.floats(0.01, 5),
)
def test_the_cut_equals_a_transcription_of_the_equations(seed, rows, capacity, eta, c):
    noise = np.abs(np.random.default_rng(seed).standard_t(2, rows))
    drop = SampleSelection(capacity * rows, eta, c).rows_to_drop(noise, noise[:, None])

    kept = kept_by_the_papers_equations(noise, capacity * rows, eta, c)
    assert sorted(noise[~drop]) == sorted(noise)[:kept]


@pytest.mark.parametrize("seed", range(5))
def test_the_default_constants_are_those_of_rgnoisefilt(seed):
    residuals = np.random.default_rng(seed).standard_t(3, (150, 5))
    noise = np.abs(residuals.max(axis=1) + residuals.min(axis=1)) / 2
    c = (residuals**2).mean(axis=0).max() / (noise**2).mean()

    drop = SampleSelection().rows_to_drop(noise, residuals)

    assert (~drop).sum() == kept_by_the_papers_equations(noise, 15, 0.05, c) < 150
