"""What the forecasts say about each numeric label, as the inputs of `Posterior`.

Careless errors ignore the features. Honest surprises follow them: they gather among like rows, share their values and
continue a tail. So a row is described beside its neighbours, and beside the other suspects of the same likeliest cause.
"""

from typing import Any

import numpy as np
from scipy.stats import rankdata

from labelsieve.arrays import Floats
from labelsieve.learning.posterior import Signals, as_columns
from labelsieve.regression.auto.causes import SLIPS, Causes, steps_of
from labelsieve.regression.auto.densities import student
from labelsieve.regression.auto.mixture import GROSS, HIGH, HONEST, LOW, SCATTER, STRAY
from labelsieve.regression.auto.study import Study

_TAIL_CUTS = (2, 3.5, 7, 20)


def signals_of(study: Study, causes: Causes) -> Signals:
    """A group is a kind of cause on one side of the forecast."""
    view = _View(study, causes)
    sources = np.arange(len(causes.codes))
    kinds = [np.isin(sources, (SCATTER, GROSS)), sources == STRAY, np.isin(sources, (HIGH, LOW))]
    chances = np.array(
        [causes.chances[kind].sum(axis=0) for kind in (*kinds, *(causes.codes == code for code in SLIPS))]
    )
    odds = chances / (causes.chances[HONEST] + 1e-30)
    pooled = [*_of_the_residual(view), *_of_the_label(view), *_of_the_neighbours(view)]
    of_rows = as_columns([*pooled, *_of_the_tail(view), *chances, *np.arcsinh(np.log(odds + 1e-4) / 4)])

    # The mean signals of each group's suspects, and of all suspects on the other side.
    sides = np.array([view.is_high, ~view.is_high])
    weights = (sides[:, None] * (chances + 1e-4 * view.suspicion)).reshape(-1, len(view.z))
    side, kind = np.divmod(np.arange(len(weights)), len(chances))
    opposite = (sides * view.suspicion)[1 - side]
    of_groups = [
        *(side, *np.eye(len(chances))[kind].T, study.warp.direction * (1 - 2 * side)),
        *(
            np.log(weights.sum(axis=1) + 0.3),
            _log_share(weights),
            _log_share(weights.reshape(2, *chances.shape).sum(0))[kind],
        ),
        *_means(of_rows[:, : len(pooled)], weights).T,
        *_means(of_rows[:, :3], opposite).T,
        *(_log_share(sides & (view.z > cut))[which] for cut in _TAIL_CUTS for which in (side, 1 - side)),
        *np.array([_tail_shape(view.size[rows] / view.size.mean()) for rows in sides])[side].T,
        *(weights.mean(axis=1) * 10, (sides * view.suspicion).mean(axis=1)[side] * 10),
        *_of_the_set(view),
        *_against_smooth_tails(view),
        *_log_share(chances[:3]),
    ]
    return Signals(of_rows, as_columns(of_groups), ~view.is_high * len(chances) + chances.argmax(axis=0))


class _View:
    """The quantities that several signals are made from, on the warped scale."""

    def __init__(self, study: Study, causes: Causes) -> None:
        self.study, self.mixture, self.suspicion, self.trust = study, causes.mixture, causes.suspicion, causes.trust
        self.labels, self.steps = study.warp.forward(study.labels), steps_of(study.labels, study.warp)
        self.centre, self.scale, self.spread = study.forecast.centre, self.mixture.bell.scale, self.mixture.spread
        self.residuals = self.labels - self.centre
        self.is_high, self.size = self.residuals > 0, np.abs(self.residuals)
        self.z = self.size / self.scale
        self.values, self.value, self.counts = np.unique(study.labels, return_inverse=True, return_counts=True)

    def outwards(self, values: Floats) -> Floats:
        """Each value's rank from 0 to 1, counted in the direction in which the label leaves its forecast."""
        ranks = (rankdata(values) - 0.5) / len(values)
        return np.asarray(np.where(self.is_high, ranks, 1 - ranks))


def _of_the_residual(view: _View) -> list[Any]:
    study, usual_scale = view.study, np.median(view.scale)
    unwarped = np.abs(study.labels / 2 - study.warp.back(view.centre) / 2)
    return [
        _size(view.z),
        _size(view.size / view.spread * 4),
        _size(unwarped.clip(max=1e200) / (np.quantile(unwarped, 0.75) + 1e-100)),
        np.log(view.scale / usual_scale),
        np.log(study.forecast.doubts[0] / view.scale + 0.05),
        _size(view.size / (np.max(study.forecast.doubts, axis=0) + view.scale / 4)),
        np.log1p(study.reach),
        view.outwards(view.centre),
        _size(view.size / (view.steps + 1e-9)).clip(max=3),
    ]


def _of_the_label(view: _View) -> list[Any]:
    labels, given = view.labels, view.study.labels
    low, high = np.quantile(labels, [0.005, 0.995], weights=view.trust + 1e-9, method="inverted_cdf")
    in_order, place = np.sort(labels), np.searchsorted(np.sort(labels), labels)
    gap = np.minimum(*(np.abs(np.r_[[1e9] * 3, in_order, [1e9] * 3][place + 3 + far] - labels) for far in (-3, 3)))
    return [
        np.log(view.mixture.marginal.at(labels) * view.spread + 1e-3),
        np.arcsinh(np.maximum(labels - high, low - labels) / view.spread * 4),
        _size(gap / view.spread * 10),
        np.log(view.counts[view.value] / view.counts[view.value].mean()),
        np.log(view.counts[view.value]),
        view.outwards(labels),
        np.isin(view.value, (0, len(view.values) - 1)) & (view.counts[view.value] > 2),
        given == 0,
        (np.sign(given) * np.sign(np.median(given)) < 0)
        * (1 - 2 * np.mean(np.sign(given) * np.sign(np.median(given)) < 0)),
        np.log(view.mixture.bell.tilt.gains[np.searchsorted(view.mixture.bell.tilt.edges, labels)]),
    ]


def _of_the_neighbours(view: _View) -> list[Any]:
    """How much commoner this row's value, its surroundings and its surprise are among like rows than among all."""
    near, labels = view.study.neighbours, view.labels
    anywhere = (near + np.arange(len(near))[:, None] * 7919 + np.arange(near.shape[1]) * 104_729) % len(near)
    anywhere = np.where(anywhere == np.arange(len(near))[:, None], near, anywhere)
    width, signed = np.maximum(view.size / 3, view.steps / 2)[:, None] + 1e-9, view.suspicion * np.sign(view.residuals)

    def likenesses(others: Any) -> list[Floats]:
        return [
            (view.value[others] == view.value[:, None]).mean(axis=1),
            _kernel((labels[others] - labels[:, None]) / width).mean(axis=1),
            _kernel((view.residuals[others] - view.residuals[:, None]) / width).mean(axis=1),
            np.maximum(signed[others] * np.sign(view.residuals)[:, None], 0).mean(axis=1),
        ]

    local, overall = np.array(likenesses(near)), np.array(likenesses(anywhere))
    scatter = np.minimum(view.size, 3 * view.spread)
    return [
        *np.log(local[:3] + 0.01),
        *((local - overall) / (local + overall + 0.03)),
        np.log((scatter[near].mean(axis=1) + 1e-3) / (scatter.mean() + 1e-3)),
    ]


def _of_the_tail(view: _View) -> list[Any]:
    """Where the row stands among the residuals on its side: an honest tail thins out steadily."""
    place, drop = np.empty(len(view.z)), np.empty(len(view.z))
    for side in (view.is_high, ~view.is_high):
        falling = np.sort(view.z[side])[::-1]
        place[side] = rankdata(-view.z[side])
        drop[side] = falling[np.minimum(2 * place[side] + 3, len(falling) - 1).astype(np.intp)]
    honest = view.mixture.densities[HONEST] + 1e-30
    ratios = view.mixture.densities[[SCATTER, STRAY]] / honest
    return [
        np.log(place),
        np.log(place / len(place)),
        _size(view.z / (drop + 0.3)),
        *np.arcsinh(np.log(ratios + 1e-3) / 3),
    ]


def _of_the_set(view: _View) -> list[Any]:
    rows, usual_scale, step = len(view.z), np.median(view.scale), np.median(view.steps)
    is_sure, is_far = view.scale < usual_scale, view.size > 4 * np.median(view.size)
    return [
        *(
            np.log(rows),
            np.log(1.001 - strength_of(view.labels, view.centre, view.trust)),
            np.log(usual_scale / view.spread),
        ),
        *(np.log(len(view.values) / rows), np.log(view.counts.max() / rows), np.log(step / usual_scale + 0.01)),
        *(np.log(view.scale).std(), np.log(view.mixture.scatter / view.spread), np.log(view.spread)),
        *(_log_share(is_far & is_sure), _log_share(is_far & ~is_sure), np.log(np.quantile(view.z, 0.25) + 0.02)),
    ]


def _tail_shape(sizes: Floats) -> Floats:
    quantiles = np.quantile(np.r_[sizes, 0], [0.25, 0.5, 0.75, 0.9, 0.97, 0.993])
    return np.asarray(np.arcsinh(np.diff(np.log(quantiles + 0.01))))


def _against_smooth_tails(view: _View) -> list[Any]:
    """How much better a bell with errors fits than one heavy-tailed curve does, on the rows' own scales."""
    mixture = view.mixture
    untilted = mixture.shares[HONEST] * student(view.residuals, view.scale)
    with_errors = np.log((untilted + mixture.shares[1:] @ mixture.densities[1:]) * view.scale + 1e-9).mean()
    z, widths = view.z.clip(max=1e6), np.median(view.z + 1e-3) * np.geomspace(0.8, 1.8, 5)[:, None]
    smooth = [np.log(student(z, widths, freedom) + 1e-9).mean(axis=1).max() for freedom in (1.5, 3)]
    smooth.append(np.log(np.exp(-z / widths) / (2 * widths) + 1e-9).mean(axis=1).max())
    gains = with_errors - np.array([*smooth, max(smooth)])
    return [*np.arcsinh(gains * 50), np.arcsinh(gains[-1] * len(z) / 3)]


def strength_of(labels: Floats, centre: Floats, trust: Floats) -> float:
    """The rank correlation of the trusted labels with their forecasts."""
    covariance = np.cov(rankdata(labels), rankdata(centre), aweights=trust + 1e-300, ddof=0)
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1] + 1e-12))


def _means(signals: Any, weights: Floats) -> Floats:
    return np.asarray(weights @ signals / (weights.sum(axis=1, keepdims=True) + 1e-30))


def _log_share(marked: Any) -> Any:
    return np.log((marked.sum(axis=-1) + 0.3) / marked.shape[-1])


def _size(ratio: Floats) -> Floats:
    """Logarithmic, and slower still beyond a few hundred."""
    return np.asarray(3 * np.arcsinh(np.log1p(ratio) / 3))


def _kernel(distances: Floats) -> Floats:
    return np.maximum(0, 1 - np.abs(distances) / 2)
