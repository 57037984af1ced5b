"""Kernel ridge regression that predicts each row from all rows outside its group.

One inverse gives every such prediction in closed form (Rifkin and Lippert, 2007), for any targets and whichever rows
are trusted. A large set is split into blocks of like rows, so that time grows in step with the rows.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import inv, solve

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.learning.content import Content
from labelsieve.parts import kept_part
from labelsieve.threads import in_parallel

MOST_ROWS_IN_A_BLOCK = 6000
# Of inverses, for the next fit.
_MOST_CELLS_TO_KEEP = 100_000_000
PENALTIES = (0.03, 0.1, 0.3, 1, 3)
_ROWS_TO_CHOOSE_BY = 800


@dataclass(frozen=True)
class KernelFit:
    """Another row's prediction is `mean`, plus its kernel with one block's rows times their `duals`."""

    predictions: Floats
    duals: Array
    mean: Floats


class KernelRidge:
    def __init__(self, content: Content, groups: Indexes | None) -> None:
        rows = np.arange(content.parts[0].shape[0])
        self._content, self._groups, self.penalty = content, rows if groups is None else groups, 0.0
        self._inverses: dict[int, Array] = {}
        self._blocks = [rows] if len(rows) <= MOST_ROWS_IN_A_BLOCK else _split(content.components(), rows)

    @property
    def block_of_rows(self) -> Indexes:
        blocks = np.empty(len(self._groups), dtype=np.intp)
        for number, rows in enumerate(self._blocks):
            blocks[rows] = number
        return blocks

    def predict(self, targets: Floats, is_trusted: Mask) -> Floats:
        predictions, penalty = kept_part(lambda: [self.fit(targets, is_trusted).predictions, np.array(self.penalty)])
        self.penalty = float(penalty)
        return predictions

    def fit(self, targets: Floats, is_trusted: Mask) -> KernelFit:
        """`targets` are rows by any number. The first call's choose the penalty."""
        mean = targets[is_trusted].mean(axis=0) if is_trusted.any() else targets.mean(axis=0)
        centred = np.where(is_trusted[:, None], targets - mean, 0).astype(np.float32)
        self.penalty = self.penalty or self._best_penalty(centred, is_trusted)
        residuals, duals = np.empty_like(centred), np.empty_like(centred)

        def fill(number: int) -> None:
            rows = self._blocks[number]
            inverse = self._inverses[number] if number in self._inverses else self._inverse(rows)
            if (number + 1) * inverse.size <= _MOST_CELLS_TO_KEEP:
                self._inverses[number] = inverse
            residuals[rows], duals[rows] = _residuals(inverse, centred[rows], is_trusted[rows], self._groups[rows])

        in_parallel(fill, range(len(self._blocks)))
        return KernelFit(centred - residuals + mean, duals, mean)

    def _inverse(self, rows: Indexes) -> Array:
        kernel = self._content.take(rows).kernel()
        kernel[np.diag_indices(len(rows))] += self.penalty
        return np.asarray(inv(kernel.T, overwrite_a=True, check_finite=False, assume_a="pos").T)

    def _best_penalty(self, targets: Array, is_trusted: Mask) -> float:
        """By the leave-one-out error among some rows, each from a group of its own."""
        rows = self._blocks[0][is_trusted[self._blocks[0]]]
        rows = rows[np.unique(self._groups[rows], return_index=True)[1]]
        if len(rows) < 2:
            return PENALTIES[-1]
        rows = rows[:: 1 + len(rows) // _ROWS_TO_CHOOSE_BY]
        values, vectors = np.linalg.eigh(self._content.take(rows).kernel())
        rotated = vectors.T @ targets[rows]

        def error(penalty: float) -> float:
            scaled = vectors / (values + penalty)
            return float(((scaled @ rotated / (scaled * vectors).sum(axis=1, keepdims=True)) ** 2).sum())

        return min(PENALTIES, key=error)


def _residuals(inverse: Array, targets: Array, is_trusted: Mask, groups: Indexes) -> tuple[Array, Array]:
    """Leaving out a set of rows S leaves them the residuals inverse[S, S]⁻¹ (inverse · targets)[S].

    The untrusted rows are left out first, by block elimination, and then each group. Also returns the duals.
    """
    out, duals = np.flatnonzero(~is_trusted), inverse @ targets
    coupling = inverse[out]
    solved = solve(coupling[:, out], np.hstack([duals[out], coupling]), assume_a="pos", check_finite=False)
    own, spill = np.hsplit(solved, [targets.shape[1]])
    duals -= coupling.T @ own
    residuals = duals / np.where(is_trusted, inverse.diagonal() - np.einsum("ij,ij->j", coupling, spill), 1)[:, None]
    residuals[out] = own

    order = np.argsort(groups, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        if len(members) > 1 and len(kept := members[is_trusted[members]]):
            block = inverse[np.ix_(kept, kept)] - coupling[:, kept].T @ spill[:, kept]
            residuals[kept] = np.linalg.solve(block, duals[kept])
            others = members[~is_trusted[members]]
            residuals[others] -= spill[np.ix_(np.searchsorted(out, others), kept)] @ residuals[kept]
    return residuals, duals


def _split(points: Floats, rows: Indexes) -> list[Indexes]:
    """In halves along the direction in which the rows differ most."""
    if len(rows) <= MOST_ROWS_IN_A_BLOCK:
        return [np.sort(rows)]
    direction = np.linalg.eigh(np.atleast_2d(np.cov(points[rows].T)))[1][:, -1]
    halves = np.array_split(rows[np.argsort(points[rows] @ direction, kind="stable")], 2)
    return [block for half in halves for block in _split(points, half)]
