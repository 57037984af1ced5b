"""The ways in which numeric labels go wrong. Each function changes about `count` labels of a copy of a table."""

import numpy as np

from benchmarks.known_sets import log_uniform
from labelsieve.tasks.numbers.auto.spelling import UNIT_FACTORS


def decimals_of(labels):
    return next((places for places in range(6) if np.allclose(labels, labels.round(places), rtol=0, atol=1e-9)), 9)


def changing(change):
    """From a function of the chosen labels and all labels. A wrong label has as many decimals as a right one."""

    def plant(features, true, count, rng):
        labels, rows = true.copy(), rng.permutation(len(true))[:count]
        labels[rows] = np.round(change(true[rows], true, rng), decimals_of(true))
        return features, labels

    return plant


def decimal(features, true, count, rng):
    labels, rows = true.copy(), rng.permutation(len(true))[:count]
    factors = [[10, 0.1], [10, 0.1], [10], [0.1], [10, 0.1, 100, 0.01], [100], [1000], [0.001]][rng.integers(8)]
    labels[rows] = (true[rows] * rng.choice(factors, count)).round(decimals_of(true) + rng.choice([0, 3]))
    return features, labels


@changing
def unit(chosen, true, rng):
    return chosen * rng.choice(UNIT_FACTORS) ** rng.choice([-1, 1])


@changing
def sign(chosen, true, rng):
    return -chosen


@changing
def digits(chosen, true, rng):
    def transposed(value):
        text = list(f"{value:.{decimals_of(true)}f}")
        places = [at for at, mark in enumerate(text) if mark.isdigit()]
        places = places[next((at for at, place in enumerate(places) if text[place] != "0"), len(places)) :][:4]
        if len(places) > 1:
            first = rng.integers(len(places) - 1)
            left, right = places[first : first + 2]
            text[left], text[right] = text[right], text[left]
        return float("".join(text))

    return np.array([transposed(value) for value in chosen])


def exchange(features, true, count, rng):
    numbers = features.select_dtypes("number")
    candidates = numbers.columns[numbers.nunique() > 10]
    labels = true.copy()
    if len(candidates):
        name = candidates[rng.integers(len(candidates))]
        cells = features[name].to_numpy(float, copy=True)
        rows = rng.permutation(np.flatnonzero(~np.isnan(cells)))[:count]
        labels[rows], cells[rows] = cells[rows], true[rows]
        features = features.copy()
        features[name] = cells
    return features, labels


def shift(features, true, count, rng):
    labels, count = true.copy(), max(count, 3)
    start = rng.integers(2, len(true) - count - 1)
    labels[start : start + count] = np.roll(true, rng.choice([-1, -1, -1, 1, 1, 1, -2, 2]))[start : start + count]
    return features, labels


@changing
def default(chosen, true, rng):
    usual = np.quantile(true, rng.uniform(0.1, 0.9))
    return np.full(len(chosen), [usual, float(f"{usual:.2g}"), float(f"{usual:.1g}"), true.mean()][rng.integers(4)])


@changing
def wide(chosen, true, rng):
    size = np.ptp(true) * log_uniform(0.15, 1, rng) if rng.random() < 0.6 else true.std() * log_uniform(1, 10, rng)
    draws = [rng.uniform(-1, 1, len(chosen)), rng.normal(size=len(chosen)), rng.laplace(0, 0.7, len(chosen))]
    return chosen + size * draws[rng.integers(3)]


@changing
def anywhere(chosen, true, rng):
    return rng.uniform(true.min(), true.max(), len(chosen))


@changing
def stray(chosen, true, rng):
    return rng.choice(true, len(chosen))


@changing
def offset(chosen, true, rng):
    return chosen + rng.choice([-1, 1, 1]) * log_uniform(0.8, 5, rng) * true.std()


@changing
def factor(chosen, true, rng):
    sizes = log_uniform(1.4, 6, rng) * rng.uniform(0.8, 1.3, len(chosen))
    return chosen * sizes ** rng.choice([[-1, 1], [1, 1], [-1, -1]][rng.integers(3)], len(chosen))


def beyond_the_scatter(typical):
    """Errors that are large beside the typical distance of a label from its forecast."""

    @changing
    def plant(chosen, true, rng):
        sizes = typical * log_uniform(5, 60, rng) * np.exp(rng.normal(0, rng.uniform(0, 0.7), len(chosen)))
        return chosen + sizes * rng.choice([-1, 1], len(chosen))

    return plant


SLIPS = {
    "decimal": decimal,
    "unit": unit,
    "sign": sign,
    "digits": digits,
    "exchange": exchange,
    "shift": shift,
    "default": default,
}
