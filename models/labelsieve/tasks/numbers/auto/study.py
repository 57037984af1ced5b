"""Learning a table's labels from its features: forecast, find the suspects, distrust them, and repeat."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.progress import stage
from labelsieve.tasks.numbers.auto.causes import Causes, causes_of, steps_of
from labelsieve.tasks.numbers.auto.exchange import Exchange, exchanges_with
from labelsieve.tasks.numbers.auto.forecast import Forecast, Forecaster
from labelsieve.tasks.numbers.auto.forest import grow_forest
from labelsieve.tasks.numbers.auto.mixture import fit_mixture
from labelsieve.tasks.numbers.auto.warp import Warp, candidate_warps

_REFITS = 2
_GAIN_FOR_A_LOGARITHM = 0.02


@dataclass(frozen=True)
class Block:
    """Rows that are judged together. `cells` has the columns of numbers, with which a label can be exchanged."""

    labels: Floats
    features: FeatureMatrix | None
    cells: Floats
    folds: Indexes
    forecaster_for: Callable[[Warp], Forecaster]
    is_time: bool
    seed: int


@dataclass(frozen=True)
class Study:
    """Of the ordinary labels. `neighbours` are from other folds, and `extremity` is each row's furthest feature."""

    labels: Floats
    warp: Warp
    forecast: Forecast
    exchanges: list[Exchange]
    neighbours: Array
    extremity: Floats


def study_of(block: Block, ordinary: Mask) -> tuple[Study, Causes, Floats]:
    """Also the likely causes of those labels, and the centres of all rows' forecasts."""
    labels, trust = block.labels[ordinary], ordinary.astype(float)
    exchanges = exchanges_with(labels, block.cells[ordinary])
    is_exchanged = sum((exchange.chance for exchange in exchanges), np.zeros(len(labels))) > 0.5
    trust[ordinary] = ~is_exchanged
    with stage("Fitting models", _REFITS + 2) as advance:
        warp, forecaster, forecast = _first_forecast(block, ordinary, trust)
        for refit in range(_REFITS + 1):
            if refit:
                forecast = forecaster.refined(warp.forward(block.labels), trust, is_last=refit == _REFITS)
            causes = causes_of(labels, warp, forecast.take(ordinary), exchanges, is_time=block.is_time)
            trust[ordinary] = np.where(is_exchanged, 0, np.maximum(causes.trust, 1e-6))
            advance()
        points = forecaster.points[ordinary]
        neighbours = _neighbours(points, warp.forward(labels), causes, block.folds[ordinary], block.seed)
    study = Study(labels, warp, forecast.take(ordinary), exchanges, neighbours, np.abs(points).max(axis=1))
    return study, causes, forecast.centre


def _first_forecast(block: Block, ordinary: Mask, trust: Floats) -> tuple[Warp, Forecaster, Forecast]:
    labels, starts, fits = block.labels[ordinary], [], []
    for warp in candidate_warps(labels):
        forecaster = block.forecaster_for(warp)
        starts.append((warp, forecaster, forecaster.rough(warp.forward(block.labels), trust)))
    if len(starts) == 1:
        return starts[0]
    for warp, _, forecast in starts:
        mixture = fit_mixture(warp.forward(labels), forecast.take(ordinary), steps_of(labels, warp), is_rough=True)
        fits.append(np.log(mixture.shares @ mixture.densities) + warp.log_slope(labels))
    # A logarithm hides large errors, so it must suit the rows at large and not just a few of them.
    return starts[int(np.clip(fits[1] - fits[0], -3, 3).mean() > _GAIN_FOR_A_LOGARITHM)]


def _neighbours(points: Floats, labels: Floats, causes: Causes, folds: Indexes, seed: int) -> Array:
    """From trees that learn from every row where the suspects are, as well as where the labels are high."""
    centre, folds = causes.mixture.bell.centre, np.unique(folds, return_inverse=True)[1]
    if not folds.any():
        folds = np.arange(len(labels)) % 2
    suspicion = causes.suspicion
    targets = np.column_stack([rankdata(labels), suspicion * (labels > centre), suspicion * (labels < centre)])
    targets /= targets.std(axis=0) + np.array([0, 0.1, 0.1])
    weights = np.ones(len(labels))
    return grow_forest(points, lambda _: centre, targets, weights, folds, trees=12, leaf_rows=5, seed=seed).neighbours
