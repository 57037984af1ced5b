"""Made-up tables whose numeric labels are all right, in shapes that real tables have too seldom to learn from."""

from functools import partial
from typing import NamedTuple

import numpy as np
from lightgbm import LGBMRegressor
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from benchmarks.common import matrix_of
from benchmarks.known_sets import log_uniform
from labelsieve.learning.encoding import standardised


class MadeUp(NamedTuple):
    points: np.ndarray
    labels: np.ndarray
    noisy_copies: int
    predictions: np.ndarray | None = None


def predicted(features, labels, rng):
    """What a caller's own model might say."""
    model = [Ridge(), KNeighborsRegressor(7), LGBMRegressor(n_estimators=40, n_jobs=1, verbose=-1)][rng.integers(3)]
    points = standardised(matrix_of(features))
    return cross_val_predict(model, points, labels, cv=KFold(shuffle=True, random_state=0))


def made_up_signal(points, rng):
    """A function of the points, with deviation 1."""
    first, second, line = points[:, 0], points[:, -1], points @ rng.normal(size=points.shape[1])
    shapes = [line, line, line, first * second, np.sin(3 * first) + second**2, np.exp(first / np.std(first))]
    shapes += [8 * (first > np.quantile(first, rng.uniform(0.2, 0.9))) + second, np.abs(line) + first]
    signal = shapes[rng.integers(len(shapes))]
    return (signal - signal.mean()) / signal.std()


def made_up_labels(signal, hidden, rng):
    """Honest labels: exact, or with scatter that may be uneven, heavy-tailed, skewed, in two modes, or whole."""
    rows, size = len(signal), rng.choice([0, log_uniform(0.01, 0.3, rng), log_uniform(0.2, 5, rng)], p=[0.1, 0.5, 0.4])
    draws = [*rng.normal(size=(7, rows)), rng.uniform(-2, 2, rows), rng.laplace(size=rows), rng.standard_t(5, rows)]
    draws += [
        rng.gamma(2, 0.7, rows),
        rng.normal(size=rows) + rng.uniform(4, 20) * (rng.random(rows) < rng.uniform(0.3, 0.5)),
    ]
    uneven = np.exp(rng.choice([0, 0, 0, 0.4, 0.8]) * (hidden - hidden.mean()) / hidden.std())
    values = signal + size * uneven * draws[rng.integers(len(draws))]
    values = ((values - values.mean()) / values.std()).clip(-12, 12)
    form = rng.choice(["plain", "positive", "prices", "counts", "ratings"], p=[0.25, 0.35, 0.2, 0.1, 0.1])
    if form == "counts":
        return rng.poisson(log_uniform(0.3, 100, rng) * np.exp(0.7 * values.clip(max=4))).astype(float)
    if form == "ratings":
        top = rng.choice([5, 7, 10])
        return (top * (rng.uniform(0.5, 0.75) + rng.uniform(0.08, 0.3) * values)).round().clip(1, top)
    if form == "prices":
        values = 3 * np.exp(rng.uniform(0.3, 1.6) * values)
    values = log_uniform(3, 3000, rng) * (values + (form == "positive") * log_uniform(2.5, 20, rng))
    return values.round(rng.choice([0, 0, 1, 2, 12]))


def plain_table(number, rng):
    rows, columns = int(log_uniform(15, 1200, rng)), int(log_uniform(1, 12, rng))
    draw = [rng.normal, rng.normal, rng.uniform, partial(rng.uniform, -1, 1), rng.lognormal][rng.integers(5)]
    points = draw(size=(rows, columns))
    signal = made_up_signal(points, rng)
    true, source = made_up_labels(signal, points[:, 0].clip(max=5), rng), rng.random()
    if not np.ptp(true):
        return MadeUp(points, true, 0)
    if source < 0.05 and rows > 80:  # embeddings
        points = points @ rng.normal(size=(columns, 130)) + rng.normal(size=(rows, 130))
    predictions = None
    if source > 0.88:  # from models that never saw the errors
        best = predicted(signal, true, rng)[:, None]
        predictions = best + rng.normal(0, np.std(true - best.T) / 2, (rows, rng.choice([1, 5])))
    return MadeUp(points, true, 2, predictions)


def odd_shape(number, rng):
    """Honest labels far from a bell: delays, regimes that follow a feature or last a while, and list prices."""
    rows = int(log_uniform(200, 2000, rng))
    points = rng.normal(size=(rows, rng.integers(2, 7)))
    signal, scatter = made_up_signal(points, rng), log_uniform(0.1, 3, rng)
    values = signal + scatter * rng.normal(size=rows)
    leaning = expit(rng.uniform(-2.5, 0) + rng.uniform(0.5, 2.5) * points[:, 1])
    shape, side = (
        rng.choice(["delays", "regime", "spells", "list prices"], p=[0.4, 0.25, 0.15, 0.2]),
        rng.choice([1, 1, -1]),
    )
    if shape == "delays":
        lengths = rng.lognormal(0, rng.uniform(0.7, 1.3), rows) * scatter * rng.uniform(2, 10)
        values += side * lengths * (rng.random(rows) < rng.uniform(0.15, 0.4) + leaning / 2)
    elif shape == "regime":
        values += (
            side * scatter * rng.normal(rng.uniform(4, 15), rng.uniform(0, 2), rows) * (rng.random(rows) < leaning)
        )
    elif shape == "spells":
        spell = np.cumsum(rng.random(rows) < 1 / rng.uniform(4, 40))
        values += scatter * rng.uniform(1, 4) * rng.laplace(size=spell[-1] + 1)[spell]
    else:
        levels = np.quantile(values, rng.random(rng.integers(5, 30)))
        values = values + side * 3 * scatter * rng.exponential(size=rows) * (rng.random(rows) < leaning)
        levels = np.r_[levels, rng.uniform(values.min(), values.max(), 8)]
        values = levels[np.abs(values[:, None] - levels).argmin(axis=1)]
    true = (log_uniform(5, 500, rng) * (values / values.std() + rng.choice([0, 3, 10]))).round(rng.integers(2))
    return MadeUp(points, true, number % 2)


def heavy_tails(number, rng):
    """Honest scatter that a bell with some errors would imitate, at any strength of the features."""
    rows = int(log_uniform(100, 2000, rng))
    points = rng.normal(size=(rows, rng.integers(1, 6)))
    signal, bell = (
        made_up_signal(points, rng) * rng.choice([0, *[log_uniform(0.3, 10, rng)] * 3]),
        rng.normal(size=rows),
    )
    is_negative = rng.random(rows) < rng.uniform(0.1, 0.5)
    shapes = [
        *[signal + rng.laplace(size=rows), signal + rng.standard_t(rng.uniform(2.2, 5), rows)] * 2,
        signal + bell * rng.lognormal(0, rng.uniform(0.4, 0.9), rows),
        np.exp(np.tanh(signal / 3) + rng.uniform(0.7, 1.5) * bell) * np.where(is_negative, -rng.uniform(0.1, 1), 1),
        *[signal + bell + rng.uniform(4, 25) * (rng.random(rows) < rng.uniform(0.26, 0.74))] * 2,
    ]
    true = (log_uniform(3, 300, rng) * (shapes[rng.integers(len(shapes))] + rng.choice([0, 20]))).round(
        rng.choice([0, 2, 9])
    )
    if rng.random() < 0.1:
        true = rng.poisson(log_uniform(0.1, 1.5, rng) * 2 * expit(signal)).astype(float)
    return MadeUp(points, true, number % 3 == 0)


def symmetric_tails(number, rng):
    """The same on both sides alike, over features that are bounded, where the tails show most."""
    rows = int(log_uniform(250, 1500, rng))
    points = rng.uniform(-1, 1, (rows, rng.integers(1, 6)))
    scatters = [rng.standard_t(rng.uniform(2, 4), rows), rng.laplace(size=rows)]
    scatters += [rng.standard_t(3, rows), rng.normal(0, rng.lognormal(0, rng.uniform(0.5, 0.9), rows))]
    true = log_uniform(0.3, 12, rng) * made_up_signal(points, rng) + scatters[number % 4] + rng.choice([0, 2, 30])
    return MadeUp(points, true.round(rng.choice([1, 9, 9])), 0)


def skewed_scatter(number, rng):
    """One long tail that is added to the signal, so that no logarithm of the label straightens it."""
    rows = int(log_uniform(200, 1200, rng))
    points = [rng.normal, partial(rng.uniform, -1, 1)][rng.integers(2)](size=(rows, rng.integers(1, 5)))
    scatter = rng.gamma(rng.uniform(0.6, 2), size=rows) if number % 2 else rng.lognormal(0, rng.uniform(0.6, 1.2), rows)
    true = log_uniform(0.5, 10, rng) * made_up_signal(points, rng) + rng.choice([1, 1, 1, -1]) * scatter
    return MadeUp(points, (true + rng.choice([0, 5, 30])).round(rng.choice([1, 9, 9])), 0)


def embeddings(number, rng):
    """Many noisy views of a few hidden traits, one mix of which is the label."""
    rows, traits = int(log_uniform(150, 600, rng)), rng.integers(3, 10)
    hidden = rng.normal(size=(rows, traits))
    points = hidden @ rng.normal(size=(traits, 128)) + log_uniform(0.2, 1.5, rng) * rng.normal(size=(rows, 128))
    return MadeUp(points, hidden[:, 0] + log_uniform(0.04, 0.5, rng) * rng.normal(size=rows) + rng.choice([0, 10]), 3)


def exact_function(number, rng):
    """Models miss such labels beside a cliff, at the edge of the data and far outside it."""
    rows = int(log_uniform(20, 800, rng))
    points = [rng.normal, rng.normal, rng.uniform, rng.lognormal][rng.integers(4)](size=(rows, rng.integers(1, 5)))
    points[0, 0] *= rng.choice([1, 1, 1, 40])
    cliff = rng.uniform(3, 30) * (points[:, 0] > np.quantile(points[:, 0], rng.uniform(0.1, 0.9))) + points[:, -1]
    true = cliff if number % 3 == 0 else made_up_signal(points.clip(-200, 200), rng)
    true = true + rng.choice([0, 0, 0.02]) * rng.normal(size=rows) + rng.choice([0, 20])
    return MadeUp(points, true, number % 4 == 0)


def balances(number, rng):
    """Amounts of either sign, many next to nothing and some huge, as wealth and profits are."""
    rows = int(log_uniform(300, 3000, rng))
    points = rng.normal(size=(rows, rng.integers(2, 9)))
    signal = made_up_signal(points, rng).clip(-3, 3) * rng.uniform(0.3, 1.5)
    sizes = np.exp(rng.uniform(0.3, 1) * signal + rng.uniform(1, 2) * rng.normal(size=rows))
    is_debt = rng.random(rows) < expit(rng.uniform(-2.5, 0) - rng.uniform(0, 1.5) * signal)
    true = np.where(is_debt, -rng.uniform(0.3, 1.5) * sizes ** rng.uniform(0.5, 1), sizes)
    if number % 2:
        true = np.sinh(
            rng.uniform(1, 2.5) * (signal + rng.normal(size=rows)) / np.hypot(1, signal.std()) + rng.random()
        )
    true *= rng.random(rows) > rng.choice([0, 0.2]) * expit(-signal)
    return MadeUp(points, (100 * true).round(), number % 5 == 0)


# By the start of their names: how each kind of table is made, and how many there are.
KINDS = {
    "made up shape": (odd_shape, 240),
    "made up tails": (heavy_tails, 420),
    "made up symmetric": (symmetric_tails, 150),
    "made up skewed": (skewed_scatter, 120),
    "made up embeddings": (embeddings, 40),
    "made up function": (exact_function, 360),
    "made up balances": (balances, 150),
    "made up": (plain_table, 450),
}
