"""Learning a table's labels from its features: forecast, find the suspects, distrust them, and repeat."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.learning.calendar import with_calendar
from labelsieve.learning.design import Design
from labelsieve.learning.folds import renumbered
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.progress import stage
from labelsieve.tasks.numbers.auto.bands import Bands
from labelsieve.tasks.numbers.auto.causes import Causes, causes_of, steps_of
from labelsieve.tasks.numbers.auto.exchange import Exchange, exchanges_with
from labelsieve.tasks.numbers.auto.forecast import Forecast, Forecaster
from labelsieve.tasks.numbers.auto.forest import ROWS_OF_A_SMALL_TABLE, Forest
from labelsieve.tasks.numbers.auto.mixture import fit_mixture
from labelsieve.tasks.numbers.auto.warp import Warp, candidate_warps

_REFITS = 2
_GAIN_FOR_A_LOGARITHM = 0.02
_RISE_IN_ERROR_ALLOWED = 1.05
_FAR_IN_MEDIANS, _LENGTHS_OF_RUNS = 5, (2, 3, 5)


@dataclass(frozen=True)
class Block:
    """Rows that are judged together. `cells` has the columns of numbers, with which a label can be exchanged.

    Of those that are judged against a reference, none `is_learnt` from.
    """

    labels: Floats
    features: FeatureMatrix | None
    cells: Floats
    folds: Indexes
    forecaster_for: Callable[[Warp], Forecaster]
    is_time: bool
    seed: int
    is_learnt: Mask | bool = True


@dataclass(frozen=True)
class Study:
    """Of the ordinary labels. `neighbours` are from other folds, and `extremity` is each row's furthest feature.

    `band_centre` is the forecast's centre, or what it would be if a row's band were a real effect.
    """

    labels: Floats
    warp: Warp
    forecast: Forecast
    exchanges: list[Exchange]
    neighbours: Array
    extremity: Floats
    band_centre: Floats


@dataclass(frozen=True)
class BlockModels:
    """What one block's models know, for the other blocks of a large table."""

    features: FeatureMatrix
    warp: Warp
    forecast: Forecast
    finder: Forest
    usual_error: float

    def forecast_for(self, block: Block, ordinary: Mask) -> tuple[Forecast, Floats] | None:
        """With the points. None where the block has something of its own to learn, as in a file sorted by shop."""
        assert self.forecast.of_others and block.features
        design = Design.of(with_calendar(block.features), block.seed, like=with_calendar(self.features))
        warped = self.warp.forward(block.labels)
        forecast, points = self.forecast.of_others(design, warped, block.folds)
        residuals = (warped - forecast.centre)[ordinary]
        is_worse = np.median(np.abs(residuals)) > _RISE_IN_ERROR_ALLOWED * self.usual_error
        return None if is_worse or _come_in_runs(residuals) else (forecast, points)


def study_of(
    block: Block, ordinary: Mask, models: BlockModels | None = None
) -> tuple[Study, Causes, Floats, BlockModels | None]:
    """Also the likely causes of those labels, the centres of all rows' forecasts, and the models for other blocks."""
    labels, trust, folds = block.labels[ordinary], ordinary.astype(float), renumbered(block.folds[ordinary])
    exchanges = exchanges_with(labels, block.cells[ordinary])
    trust[ordinary] = ~(is_exchanged := sum((one.chance for one in exchanges), np.zeros(len(labels))) > 0.5)
    bands, centres = Bands(block.features, (trust > 0) & block.is_learnt, block.folds), []

    def causes_by(warp: Warp, forecast: Forecast) -> Causes:
        centres.append(forecast.centre)
        # A time is not written as the number that stands for it.
        return causes_of(labels, warp, forecast.take(ordinary), exchanges, with_spelling_slips=not block.is_time)

    if models and (applied := models.forecast_for(block, ordinary)):
        warp, forecast, points = models.warp, applied[0], applied[1][ordinary]
        causes = causes_by(warp, forecast)
        neighbours = models.finder.neighbours_among(points, causes.mixture.bell.centre, folds)
    else:
        with stage("Fitting models", _REFITS + 2) as advance:
            warp, forecaster, forecast = _first_forecast(block, ordinary, trust)
            for refit in range(_REFITS + 1):
                if refit:
                    forecast = forecaster.refined(warp.forward(block.labels), trust, is_last=refit == _REFITS)
                causes = causes_by(warp, forecast)
                trust[ordinary] = np.where(is_exchanged, 0, np.maximum(causes.trust, 1e-6))
                advance()
            points, warped = forecaster.points[ordinary], warp.forward(labels)
            finder = _finder(points, warped, causes, folds, block.seed, keeps_trees=bool(forecast.of_others))
        neighbours = finder.neighbours
        if forecast.of_others and block.features:
            usual_error = float(np.median(np.abs(warped - forecast.centre[ordinary])))
            models = BlockModels(block.features, warp, forecast, finder, usual_error)
    in_bands = bands.allowed_for(centres, warp.forward(block.labels))[ordinary]
    study = Study(labels, warp, forecast.take(ordinary), exchanges, neighbours, np.abs(points).max(axis=1), in_bands)
    return study, causes, forecast.centre, models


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


def _finder(points: Floats, labels: Floats, causes: Causes, folds: Indexes, seed: int, *, keeps_trees: bool) -> Forest:
    """Of neighbours. Its trees learn from every row where the suspects are, as well as where the labels are high."""
    centre, suspicion = causes.mixture.bell.centre, causes.suspicion
    targets = np.column_stack([rankdata(labels), suspicion * (labels > centre), suspicion * (labels < centre)])
    targets /= targets.std(axis=0) + np.array([0, 0.1, 0.1])
    weights, trees = np.ones(len(labels)), 12 if len(labels) > ROWS_OF_A_SMALL_TABLE else 6
    return Forest(
        points, lambda _: centre, targets, weights, folds, trees, leaf_rows=5, seed=seed, keeps_trees=keeps_trees
    )


def _come_in_runs(residuals: Floats) -> bool:
    """Whether far labels follow each other more often than independent errors would, by five deviations."""
    far = np.sign(residuals) * (np.abs(residuals) > _FAR_IN_MEDIANS * np.median(np.abs(residuals)))
    for length in _LENGTHS_OF_RUNS:
        expected = len(far) * (np.mean(far > 0) ** length + np.mean(far < 0) ** length)
        if (np.abs(np.convolve(far, np.ones(length))) == length).sum() > expected + 5 * np.sqrt(expected) + 1:
            return True
    return False
