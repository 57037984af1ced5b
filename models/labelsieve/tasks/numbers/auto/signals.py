"""What the forecasts say about each numeric label, as the inputs of `Posterior`.

Careless errors ignore the features. Honest surprises follow them: they gather among like rows, share their values and
continue a tail. So a row is described beside its neighbours, and beside the other suspects of its likeliest cause.
"""

from typing import Any

import numpy as np

from labelsieve.arrays import Array, Floats
from labelsieve.learning.posterior import Signals, as_columns
from labelsieve.tasks.numbers.auto.causes import SLIPS, Causes
from labelsieve.tasks.numbers.auto.densities import student
from labelsieve.tasks.numbers.auto.mixture import GROSS, HIGH, HONEST, LOW, SCATTER, STRAY
from labelsieve.tasks.numbers.auto.residuals import Residuals, rank_correlation
from labelsieve.tasks.numbers.auto.row_signals import of_the_label, of_the_neighbours, of_the_residual, of_the_tail
from labelsieve.tasks.numbers.auto.study import Study

_GENERAL_KINDS = ((SCATTER, GROSS), (STRAY,), (HIGH, LOW))
_TAIL_CUTS = (2, 3.5, 7, 20)
_TAIL_QUANTILES = (0.25, 0.5, 0.75, 0.9, 0.97, 0.993)


def signals_of(study: Study, causes: Causes) -> Signals:
    """A group is a kind of cause on one side of the forecast."""
    rows = Residuals(study, causes)
    kinds = [*map(list, _GENERAL_KINDS), *(causes.codes == code for code in SLIPS)]
    chances = np.array([causes.chances[kind].sum(axis=0) for kind in kinds])
    odds = chances / (causes.chances[HONEST] + 1e-30)
    pooled = as_columns([*of_the_residual(rows), *of_the_label(rows), *of_the_neighbours(rows)])
    of_rows = as_columns([*pooled.T, *of_the_tail(rows), *chances, *np.arcsinh(np.log(odds + 1e-4) / 4)])
    of_groups = [
        *_of_the_groups(rows, chances, pooled),
        *_of_the_set(rows),
        *_against_smooth_tails(rows),
        *_log_share(chances[: len(_GENERAL_KINDS)]),
    ]
    return Signals(of_rows, as_columns(of_groups), ~rows.is_high * len(kinds) + chances.argmax(axis=0))


def _of_the_groups(rows: Residuals, chances: Floats, pooled: Array) -> list[Any]:
    """Which group it is, how many suspects it has, their mean signals, and the tails on its side and the other."""
    sides = np.array([rows.is_high, ~rows.is_high])
    members = (sides[:, None] * (chances + 1e-4 * rows.suspicion)).reshape(-1, len(rows.z))
    side, kind = np.divmod(np.arange(len(members)), len(chances))
    suspects = sides * rows.suspicion
    return [
        side,
        *np.eye(len(chances))[kind].T,
        rows.study.warp.direction * (1 - 2 * side),
        np.log(members.sum(axis=1) + 0.3),
        _log_share(members),
        _log_share(members.reshape(2, *chances.shape).sum(axis=0))[kind],
        *_means(pooled, members).T,
        *_means(pooled[:, :3], suspects[1 - side]).T,
        *(_log_share(sides & (rows.z > cut))[which] for cut in _TAIL_CUTS for which in (side, 1 - side)),
        *np.array([_tail_shape(rows.size[on_side] / rows.size.mean()) for on_side in sides])[side].T,
        members.mean(axis=1) * 10,
        suspects.mean(axis=1)[side] * 10,
    ]


def _of_the_set(rows: Residuals) -> list[Any]:
    """How strong the features are, how coarse the labels, and whether sure forecasts have as many far labels."""
    count, usual_scale = len(rows.z), np.median(rows.scale)
    is_sure, is_far = rows.scale < usual_scale, rows.size > 4 * np.median(rows.size)
    return [
        np.log(count),
        np.log(1.001 - rank_correlation(rows.labels, rows.centre, rows.trust)),
        np.log(usual_scale / rows.spread),
        np.log(len(rows.counts) / count),
        np.log(rows.counts.max() / count),
        np.log(np.median(rows.steps) / usual_scale + 0.01),
        np.log(rows.scale).std(),
        np.log(rows.mixture.scatter / rows.spread),
        np.log(rows.spread),
        _log_share(is_far & is_sure),
        _log_share(is_far & ~is_sure),
        np.log(np.quantile(rows.z, 0.25) + 0.02),
    ]


def _against_smooth_tails(rows: Residuals) -> list[Any]:
    """How much better a bell with errors fits than one heavy-tailed curve does: two of Student's, or Laplace's."""
    mixture = rows.mixture
    untilted = mixture.shares[HONEST] * student(rows.signed, rows.scale)
    with_errors = np.log((untilted + mixture.shares[1:] @ mixture.densities[1:]) * rows.scale + 1e-9).mean()
    z, widths = rows.z.clip(max=1e6), np.median(rows.z + 1e-3) * np.geomspace(0.8, 1.8, 5)[:, None]
    curves = (student(z, widths, 1.5), student(z, widths, 3), np.exp(-z / widths) / (2 * widths))
    smooth = [np.log(densities + 1e-9).mean(axis=1).max() for densities in curves]
    gains = with_errors - np.array([*smooth, max(smooth)])
    return [*np.arcsinh(gains * 50), np.arcsinh(gains[-1] * len(z) / 3)]


def _tail_shape(sizes: Floats) -> Floats:
    return np.asarray(np.arcsinh(np.diff(np.log(np.quantile(np.r_[sizes, 0], _TAIL_QUANTILES) + 0.01))))


def _means(signals: Array, weights: Floats) -> Floats:
    return np.asarray(weights @ signals / (weights.sum(axis=1, keepdims=True) + 1e-30))


def _log_share(marked: Array) -> Any:
    return np.log((marked.sum(axis=-1) + 0.3) / marked.shape[-1])
