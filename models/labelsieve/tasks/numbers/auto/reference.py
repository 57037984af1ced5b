"""New rows' numbers, forecast by models that were fitted on reference rows alone.

A batch of them is then assessed among some of the reference rows, which show how far honest labels stray.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from labelsieve.arrays import Array, Floats, Mask
from labelsieve.cache import cached_arrays
from labelsieve.learning.boosting import leaves_for
from labelsieve.learning.encoding import compressed
from labelsieve.learning.features import Referenced
from labelsieve.learning.folds import FOLDS
from labelsieve.learning.reference import fit_reference, scores_of_new_rows
from labelsieve.learning.ridge import plain_ridge
from labelsieve.progress import steps
from labelsieve.randomness import generator
from labelsieve.store import Cache
from labelsieve.tasks.numbers.auto.blend import centre_of, shares_in_blend, with_outliers_spared
from labelsieve.tasks.numbers.auto.causes import causes_of
from labelsieve.tasks.numbers.auto.codes import missing_value_codes
from labelsieve.tasks.numbers.auto.forecast import Forecast
from labelsieve.tasks.numbers.auto.forest import Forest
from labelsieve.tasks.numbers.auto.special_values import spike_of
from labelsieve.tasks.numbers.auto.study import Block
from labelsieve.tasks.numbers.auto.warp import Warp, candidate_warps
from labelsieve.tasks.numbers.method import Rows

_REFERENCE_ROWS_A_BLOCK = 3000
# New rows are at most a quarter of a block, so that an error which all of them share does not pass for the rule.
_REFERENCE_ROWS_A_NEW_ROW, _MOST_BLOCKS = 3, 60


@dataclass(frozen=True)
class _Fixed:
    """A forecaster whose forecast is made already."""

    points: Floats
    forecast: Forecast

    def rough(self, labels: Floats, usable: Floats) -> Forecast:
        return self.forecast

    def refined(self, labels: Floats, weights: Floats, *, is_last: bool) -> Forecast:
        return self.forecast


def blocks_against(referenced: Referenced, rows: Rows, cache: Cache) -> tuple[Iterator[tuple[Array, Block]], bool]:
    """Each block with the indexes of its rows, and whether the cache had the models."""
    encoded, labels = referenced.rows, rows.labels[referenced.order]
    known, count = encoded.known, len(labels)
    inputs = "numeric reference", *referenced.identity, labels[:known], int(rows.seed)
    model, cached = cached_arrays(cache, inputs, lambda: _fitted(referenced, labels[:known], rows.seed))
    warp = Warp(*model["warp"].tolist())
    members = np.hstack([model["scores"], scores_of_new_rows(encoded, model)[:, :, 0]])
    centre = centre_of(model["shares"], members)
    is_outlying = np.asarray((np.isnan(encoded.familiar.values) & ~np.isnan(encoded.cells.values)).any(axis=1))
    centre = with_outliers_spared(centre, members, warp.forward(labels), is_outlying)
    forecasts = warp.back(np.vstack([centre, members]))

    def block_of(chosen: Array) -> Block:
        table, points = encoded.familiar, compressed(encoded.linear[chosen])
        if encoded.content:
            points = np.hstack([points, encoded.content.take(chosen).components()])
        points = points if points.size else np.zeros((len(chosen), 1))
        is_known, folds = chosen < known, np.arange(len(chosen)) % FOLDS

        def forecaster_for(other: Warp) -> _Fixed:
            middle, *each = other.forward(forecasts[:, chosen])
            disagreement = np.sqrt(np.mean((np.array(each[1:]) - middle) ** 2, axis=0))
            errors = np.abs(other.forward(labels[chosen]) - middle)
            errors = np.minimum(errors, np.quantile(errors[is_known], 0.95))
            forest = Forest(
                points, lambda _: middle, errors, is_known.astype(float), folds, 10, leaf_rows=5, seed=rows.seed
            )
            return _Fixed(points, Forecast(middle, [np.minimum(disagreement, 1), forest.votes.mean(axis=1)]))

        cells = encoded.cells.values[chosen][:, ~table.is_category]
        table = replace(table, values=table.values[chosen])
        return Block(labels[chosen], table, cells, folds, forecaster_for, rows.is_time, rows.seed, is_known)

    context = np.sort(generator(rows.seed, "reference").permutation(known)[:_REFERENCE_ROWS_A_BLOCK])
    blocks = min(_MOST_BLOCKS, count - known, -(-(count - known) * _REFERENCE_ROWS_A_NEW_ROW // len(context)))
    batches = np.array_split(np.arange(known, count), blocks)
    chosen = (np.r_[context, batch] for batch in steps("Judging new rows", batches))
    return ((referenced.order[one], block_of(one)) for one in chosen), cached


def _fitted(referenced: Referenced, labels: Floats, seed: int) -> dict[str, Array]:
    is_usable = ~missing_value_codes(labels, referenced.rows.cells.take(np.arange(len(labels))))
    is_ordinary = is_usable & (labels != spike_of(labels[is_usable]))
    is_usable = is_ordinary if is_ordinary.sum() > FOLDS and np.ptp(labels[is_ordinary]) else np.ones_like(is_usable)
    warps = candidate_warps(labels[is_usable]) if np.ptp(labels) else [Warp(labels[0], 1.0)]
    warp = min(warps, key=lambda one: _misfit_of_a_line(referenced.rows.linear[: len(labels)], labels, is_usable, one))
    warped = warp.forward(labels)
    targets = np.clip(warped, *(np.quantile(warped[is_usable], [0.02, 0.98]) + np.array([-3, 3])))

    def blend(scores: Floats) -> tuple[Floats, Floats]:
        shares = shares_in_blend(scores[:, :, 0].T, warped, is_usable.astype(np.float64))
        return shares, centre_of(shares, scores[:, :, 0])

    def trusted_by(scores: Floats) -> Mask:
        if not np.ptp(labels):
            return is_usable
        forecast = Forecast(blend(scores)[1], [scores[:, :, 0].std(axis=0)])
        return np.asarray(causes_of(labels, warp, forecast, [], with_spelling_slips=False).trust > 0.5)

    leaves = leaves_for(len(labels))
    boosting = {"rounds": 200, "objective": "huber", "alpha": 0.5, "learning_rate": 0.15, "num_leaves": leaves}
    groups = referenced.groups()
    scores, model = fit_reference(referenced.rows, targets[:, None], groups, seed, boosting, trusted_by, is_usable)
    return model | {"scores": scores[:, :, 0], "shares": blend(scores)[0], "warp": np.array([*vars(warp).values()])}


def _misfit_of_a_line(linear: Floats, labels: Floats, is_usable: Mask, warp: Warp) -> float:
    """The negative log likelihood of Laplace's errors around it, in the labels' own units."""
    columns, warped = np.column_stack([linear, np.ones(len(labels))])[is_usable], warp.forward(labels[is_usable])
    clipped = np.clip(warped, *np.quantile(warped, [0.005, 0.995]))
    errors = clipped - plain_ridge(columns, clipped)[1]
    return float(np.log(np.median(np.abs(errors)) + 1e-12) - np.median(warp.log_slope(labels[is_usable])))
