"""What each label is likeliest to be: honest, an error of no particular kind, or one of the common slips.

A slip is likely where undoing it puts the label in the middle of its forecast, and where other rows show the same one.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.tasks.numbers.auto.exchange import Exchange
from labelsieve.tasks.numbers.auto.forecast import Forecast
from labelsieve.tasks.numbers.auto.mixture import (
    HONEST,
    PRIOR_ROWS,
    SOURCES,
    STRAY,
    Mixture,
    fit_mixture,
    responsibilities,
)
from labelsieve.tasks.numbers.auto.shift import DISTANCES, log_odds_of_shift
from labelsieve.tasks.numbers.auto.special_values import heap_of, resolution_of
from labelsieve.tasks.numbers.auto.spelling import slips_of_spelling
from labelsieve.tasks.numbers.auto.warp import Warp

SPELLING_SLIPS = ("decimal", "unit", "sign", "digits")
SLIPS = (*SPELLING_SLIPS, "exchange", "default", "shift")
_FIRST_SHARE = 0.002


@dataclass(frozen=True)
class Causes:
    """The arrays have a row for each cause: the mixture's sources, and then each form of each slip.

    `codes` names the slips, and `restored` is NaN where a cause cannot be undone.
    """

    mixture: Mixture
    codes: Array
    chances: Floats
    restored: Floats

    @property
    def trust(self) -> Floats:
        """A label's weight in the next fit. Strays and heaps are as often honest, so they do not count against it."""
        counts = (np.arange(len(self.codes)) != STRAY) & (self.codes != "default")
        return np.asarray(self.chances[HONEST] / self.chances[counts].sum(axis=0))

    @property
    def suspicion(self) -> Floats:
        return np.asarray(self.chances[1:].sum(axis=0))

    @property
    def likeliest(self) -> Indexes:
        """Supposing that the label is wrong."""
        return np.asarray(1 + self.chances[1:].argmax(axis=0))


def steps_of(labels: Floats, warp: Warp) -> Floats:
    """The labels' resolution on the warped scale."""
    return np.asarray(np.exp(np.log(resolution_of(labels)) + warp.log_slope(labels)))


def causes_of(
    labels: Floats, warp: Warp, forecast: Forecast, exchanges: list[Exchange], *, with_spelling_slips: bool
) -> Causes:
    warped, steps, log_slope = warp.forward(labels), steps_of(labels, warp), warp.log_slope(labels)
    mixture, unknown = fit_mixture(warped, forecast, steps), np.full(len(labels), np.nan)

    def stretch(restored: Floats) -> Floats:
        """The warp's Jacobian. A slip that moves a label by one step cannot be told from chance."""
        is_moved = np.abs(warp.forward(restored) - warped) > 1.5 * steps
        return np.where(is_moved, np.exp(warp.log_slope(restored) - log_slope), 0)

    slips = [
        (slip.code, slip.restored, slip.factor * stretch(slip.restored) * mixture.bell.at(warp.forward(slip.restored)))
        for slip in (slips_of_spelling(labels) if with_spelling_slips else [])
    ]
    # The forecast of such a row rests on the other half of the exchange, so the labels at large stand in for it.
    slips += [
        ("exchange", one.cells, one.odds * stretch(one.cells) * mixture.marginal.at(warp.forward(one.cells)))
        for one in exchanges
    ]
    slips.append(("default", unknown, (labels == heap_of(labels)) / (steps + 1e-6)))
    codes, restored, densities = zip(*slips, strict=True)
    forms = Counter(codes)
    chances = _chances(
        np.vstack([mixture.densities, densities]),
        np.r_[mixture.shares, [_FIRST_SHARE] * len(codes)],
        np.r_[[PRIOR_ROWS] * len(SOURCES), [PRIOR_ROWS / forms[code] for code in codes]],
    )

    shifts = np.exp([log_odds_of_shift(warped, mixture, distance) for distance in DISTANCES])
    in_block = shifts > 1
    shifted = [
        np.where(np.roll(inside, distance), np.roll(labels, distance), np.nan)
        for inside, distance in zip(in_block, DISTANCES, strict=True)
    ]
    return Causes(
        mixture,
        np.array([""] * len(SOURCES) + list(codes) + ["shift"] * len(DISTANCES)),
        responsibilities(np.vstack([chances, shifts])),
        np.array([*[unknown] * len(SOURCES), *restored, *shifted]),
    )


def _chances(densities: Floats, shares: Floats, prior_rows: Floats) -> Floats:
    """Collapsed variational Bayes (Asuncion et al., 2009): a row does not count towards its own cause's share."""
    chances = responsibilities(shares[:, None] * densities)
    for _ in range(15):
        chances = responsibilities(((chances.sum(axis=1) + prior_rows)[:, None] - chances) * densities)
    return chances
