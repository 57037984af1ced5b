"""The chance that a label is wrong, from its signals: the mean of a few small networks.

They are fitted by `make fit`, on sets whose wrong labels are known, so the chance is calibrated over such sets.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.threads import in_parallel, single_threaded_blas

_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Signals:
    """Rows that are suspect in the same way form a group, and share its signals. Those include the whole set's."""

    of_rows: Array
    of_groups: Array
    group: Indexes


def as_columns(signals: list[Any]) -> Array:
    return np.array(np.broadcast_arrays(*signals), dtype=np.float32).T


@dataclass(frozen=True)
class Posterior:
    """Two hidden layers. The layers' arrays are indexed by network first.

    Signals are held within `lowest` and `highest`, the range that the fit saw. `caution` raises the cut for flags.
    """

    lowest: Array
    highest: Array
    first_weights: Array
    first_biases: Array
    second_weights: Array
    second_biases: Array
    last_weights: Array
    last_biases: Array
    caution: Array

    def chance_wrong(self, signals: Signals) -> Floats:
        split = signals.of_rows.shape[1]

        def for_block(start: int) -> Array:
            block = slice(start, start + _ROWS_AT_ONCE)
            groups, group = np.unique(signals.group[block], return_inverse=True)
            of_groups = signals.of_groups[groups].clip(self.lowest[split:], self.highest[split:])
            hidden = (
                signals.of_rows[block].clip(self.lowest[:split], self.highest[:split]) @ self.first_weights[:, :split]
            )
            hidden += (of_groups @ self.first_weights[:, split:] + self.first_biases)[:, group]
            hidden = _swish(hidden) @ self.second_weights + self.second_biases
            logits = _swish(hidden) @ self.last_weights + self.last_biases
            return np.asarray(expit(logits.astype(np.float64)).mean(axis=0)[:, 0])

        with single_threaded_blas:
            return np.concatenate(in_parallel(for_block, range(0, len(signals.group), _ROWS_AT_ONCE)))


def _swish(values: Array) -> Array:
    """Hard swish: as smooth as a verdict needs, and it costs no exponential."""
    return np.asarray(values * (values / 6 + 0.5).clip(0, 1))


@cache
def load_posterior(path: Path) -> Posterior:
    with np.load(path) as arrays:
        return Posterior(**arrays)
