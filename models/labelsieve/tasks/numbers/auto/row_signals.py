"""The signals of one row. Their constants only bring each to a range that a network can learn from."""

from typing import Any

import numpy as np
from scipy.stats import rankdata

from labelsieve.arrays import Array, Floats
from labelsieve.tasks.numbers.auto.mixture import HONEST, SCATTER, STRAY
from labelsieve.tasks.numbers.auto.residuals import Residuals

# Strides by which each neighbour is moved to an arbitrary row, with no random numbers.
_PRIMES = (7919, 104_729)


def of_the_residual(rows: Residuals) -> list[Any]:
    """Its size by several yardsticks, and how unsure the forecast is."""
    study, uncertainties = rows.study, rows.study.forecast.uncertainties
    unwarped = np.abs(study.labels / 2 - study.warp.back(rows.centre) / 2)
    return [
        _compressed(rows.z),
        _compressed(rows.size / rows.spread * 4),
        _compressed(unwarped.clip(max=1e200) / (np.quantile(unwarped, 0.75) + 1e-100)),
        np.log(rows.scale / np.median(rows.scale)),
        np.log(uncertainties[0] / rows.scale + 0.05),
        _compressed(rows.size / (np.max(uncertainties, axis=0) + rows.scale / 4)),
        np.log1p(study.extremity),
        rows.rank_outwards(rows.centre),
        _compressed(rows.size / (rows.steps + 1e-9)).clip(max=3),
    ]


def of_the_label(rows: Residuals) -> list[Any]:
    """How usual the value is among all labels, whatever the features."""
    labels, given, copies, tilt = rows.labels, rows.study.labels, rows.counts[rows.value], rows.mixture.bell.tilt
    low, high = np.quantile(labels, [0.005, 0.995], weights=rows.trust + 1e-9, method="inverted_cdf")
    in_order = np.pad(np.sort(labels), 3, constant_values=1e9)
    place = 3 + np.searchsorted(in_order[3:-3], labels)
    to_third_nearest = np.minimum(np.abs(in_order[place - 3] - labels), np.abs(in_order[place + 3] - labels))
    has_the_rarer_sign = np.sign(given) * np.sign(np.median(given)) < 0
    return [
        np.log(rows.mixture.marginal.at(labels) * rows.spread + 1e-3),
        np.arcsinh(np.maximum(labels - high, low - labels) / rows.spread * 4),
        _compressed(to_third_nearest / rows.spread * 10),
        np.log(copies / copies.mean()),
        np.log(copies),
        rows.rank_outwards(labels),
        np.isin(rows.value, (0, len(rows.counts) - 1)) & (copies > 2),
        given == 0,
        has_the_rarer_sign * (1 - 2 * has_the_rarer_sign.mean()),
        np.log(tilt.gains[np.searchsorted(tilt.edges, labels)]),
    ]


def of_the_neighbours(rows: Residuals) -> list[Any]:
    """How much commoner this row's value, its surroundings and its surprise are among like rows than among any."""
    near, labels, own = rows.study.neighbours, rows.labels, np.arange(len(rows.labels))[:, None]
    anywhere = (near + own * _PRIMES[0] + np.arange(near.shape[1]) * _PRIMES[1]) % len(near)
    anywhere = np.where(anywhere == own, near, anywhere)
    width, side = np.maximum(rows.size / 3, rows.steps / 2)[:, None] + 1e-9, np.sign(rows.signed)

    def likenesses(others: Array) -> Floats:
        kinds = [
            rows.value[others] == rows.value[own],
            _triangle((labels[others] - labels[own]) / width),
            _triangle((rows.signed[others] - rows.signed[own]) / width),
            np.maximum((rows.suspicion * side)[others] * side[own], 0),
        ]
        return np.array([kind.mean(axis=1) for kind in kinds])

    local, overall, scatter = likenesses(near), likenesses(anywhere), np.minimum(rows.size, 3 * rows.spread)
    return [
        *np.log(local[:3] + 0.01),
        *((local - overall) / (local + overall + 0.03)),
        np.log((scatter[near].mean(axis=1) + 1e-3) / (scatter.mean() + 1e-3)),
    ]


def of_the_tail(rows: Residuals) -> list[Any]:
    """Where the row stands among the residuals on its side: an honest tail thins out steadily."""
    place, further_in = np.empty(len(rows.z)), np.empty(len(rows.z))
    for side in (rows.is_high, ~rows.is_high):
        falling = np.sort(rows.z[side])[::-1]
        place[side] = rankdata(-rows.z[side])
        further_in[side] = falling[np.minimum(2 * place[side] + 3, len(falling) - 1).astype(np.intp)]
    likelihood_ratios = rows.mixture.densities[[SCATTER, STRAY]] / (rows.mixture.densities[HONEST] + 1e-30)
    return [
        np.log(place),
        np.log(place / len(place)),
        _compressed(rows.z / (further_in + 0.3)),
        *np.arcsinh(np.log(likelihood_ratios + 1e-3) / 3),
    ]


def _compressed(ratio: Floats) -> Floats:
    """Logarithmic, and slower still beyond a few hundred."""
    return np.asarray(3 * np.arcsinh(np.log1p(ratio) / 3))


def _triangle(distances: Floats) -> Floats:
    return np.maximum(0, 1 - np.abs(distances) / 2)
