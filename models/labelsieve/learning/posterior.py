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

_ROWS_AT_ONCE = 256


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
        split, networks = signals.of_rows.shape[1], len(self.first_weights)
        of_groups = signals.of_groups.clip(self.lowest[split:], self.highest[split:])
        first = np.hstack(self.first_weights).T.copy()  # type: ignore[call-overload]
        second, last = self.second_weights.transpose(0, 2, 1).copy(), self.last_weights.transpose(0, 2, 1)

        def for_block(start: int) -> Array:
            """The rows run along the last axis, where NumPy's loops are long."""
            block = slice(start, start + _ROWS_AT_ONCE)
            of_rows = signals.of_rows[block].clip(self.lowest[:split], self.highest[:split])
            hidden = first @ np.hstack([of_rows, of_groups[signals.group[block]]]).T
            hidden = hidden.reshape(networks, -1, len(of_rows))
            hidden = _swish(second @ _swish(hidden, self.first_biases), self.second_biases)
            return np.asarray(expit((last @ hidden + self.last_biases).astype(np.float64)).mean(axis=0)[0])

        with single_threaded_blas:
            return np.concatenate(in_parallel(for_block, range(0, len(signals.group), _ROWS_AT_ONCE)))


def _swish(values: Array, biases: Array) -> Array:
    """Hard swish, in place: as smooth as a verdict needs, and it costs no exponential."""
    values += biases.transpose(0, 2, 1)
    gate = values * (1 / 6)
    gate += 0.5
    values *= gate.clip(0, 1, out=gate)
    return values


@cache
def load_posterior(path: Path) -> Posterior:
    with np.load(path) as arrays:
        return Posterior(**arrays)
