"""Out-of-fold ridge regression, on the features or on a kernel of them."""

from collections.abc import Callable, Sequence, Set
from functools import reduce

import numpy as np
from scipy.linalg import get_lapack_funcs
from scipy.linalg.blas import dtrmm
from scipy.linalg.lapack import dtrtri

from labelsieve.arrays import Array, Floats, Indexes, squared_lengths
from labelsieve.learning.folds import by_fold
from labelsieve.threads import in_parallel

# A large constant column is an intercept that the penalty hardly touches.
_INTERCEPT = 30.0
# Only as many folds as hold these try every penalty.
_ROWS_TO_CHOOSE_BY = 750
_SLACKS = 10.0 ** np.arange(1, 17)


class Ridge:
    """A model for each fold, from the rows of the others. It works in the precision of the `columns`.

    Of the `penalties`, it takes the one whose predictions have the least `loss`, which is also told their rows.
    """

    def __init__(
        self,
        columns: Array,
        targets: Floats,
        weights: Floats,
        folds: Indexes,
        penalties: Sequence[float],
        loss: Callable[[Floats, Indexes], float],
    ) -> None:
        self._members = members = [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
        self._blocks = blocks = [with_intercept(columns[rows]) for rows in members]
        self._targets = targets
        self._use(self._sums_at(weights))
        tried = int(np.searchsorted(np.cumsum(list(map(len, members)))[:-1], _ROWS_TO_CHOOSE_BY)) + 1
        trials = in_parallel(lambda fold: self._solved({fold}, penalties), range(tried))

        def loss_at(choice: int) -> float:
            predictions = [blocks[fold] @ trial[choice][1] for fold, trial in enumerate(trials)]
            return loss(np.vstack(predictions), np.concatenate(members[:tried]))

        best = min(range(len(penalties)), key=loss_at)
        self.penalty = penalties[best]
        self._predict([trial[best] for trial in trials])

    def downdate(self, weights: Floats) -> None:
        """Takes these off the rows' weights and fits again, at the same penalty. Only their rows are summed."""
        pairs = zip(self._sums, self._sums_at(weights), strict=True)
        self._use([(own[0] - lost[0], own[1] - lost[1]) for own, lost in pairs])
        self._predict([])

    def leverage(self, columns: Floats, folds: Indexes) -> Floats:
        def of_fold(fold: int, rows: Indexes) -> Floats:
            inverse, block = dtrtri(self._factors[fold])[0], with_intercept(columns[rows])
            return squared_lengths(dtrmm(1, inverse, block.T, trans_a=True, overwrite_b=True).T)

        return by_fold(folds, of_fold)

    def without_fold(self, outer: int) -> Floats:
        """For stacking: all rows' predictions by nested cross-validation, none of which has seen that fold's labels."""
        predictions = self.predictions.copy()
        for fold, rows in enumerate(self._members):
            if fold != outer and len(self._members) > 2:
                predictions[rows] = self._blocks[fold] @ self._without_both(frozenset((fold, outer)))
        return predictions

    def _sums_at(self, weights: Floats) -> list[tuple[Array, Array]]:
        """Each fold's part of the normal equations."""

        def of_fold(fold: int) -> tuple[Array, Array]:
            counts = weights[self._members[fold]] > 0
            rows, weighted = self._members[fold][counts], self._blocks[fold][counts]
            weighted *= (root := np.sqrt(weights[rows, None]).astype(weighted.dtype))
            return weighted.T @ weighted, weighted.T @ (self._targets[rows].astype(weighted.dtype) * root)

        return in_parallel(of_fold, range(len(self._members)))

    def _use(self, sums: list[tuple[Array, Array]]) -> None:
        self._sums, self._gram = sums, sum((gram for gram, _ in sums[1:]), sums[0][0])
        self._nested: dict[frozenset[int], Array] = {}

    def _predict(self, solved: list[tuple[Array, Array]]) -> None:
        """The first folds are `solved` already."""
        unsolved = range(len(solved), len(self._members))
        others = in_parallel(lambda fold: self._solved({fold}, [self.penalty])[0], unsolved)
        self._factors, self.coefficients = zip(*solved, *others, strict=True)
        self.predictions: Floats = np.empty(self._targets.shape)
        for rows, block, coefficients in zip(self._members, self._blocks, self.coefficients, strict=True):
            self.predictions[rows] = block @ coefficients

    def _without_both(self, folds: frozenset[int]) -> Array:
        if folds not in self._nested:
            self._nested[folds] = self._solved(folds, [self.penalty])[0][1]
        return self._nested[folds]

    def _solved(self, left_out: Set[int], penalties: Sequence[float]) -> list[tuple[Array, Array]]:
        """For each penalty, the upper Cholesky factor and the coefficients."""
        moment = sum(moment for fold, (_, moment) in enumerate(self._sums) if fold not in left_out)
        solve, solved = get_lapack_funcs("posv", [self._gram]), []
        for penalty in penalties:
            # Rounding can leave the sums short of positive definite.
            for slack in np.finfo(self._gram.dtype).eps * _SLACKS:
                gram = reduce(np.subtract, (self._sums[fold][0] for fold in sorted(left_out)), self._gram)
                np.fill_diagonal(gram, gram.diagonal() + slack * self._gram.diagonal() + penalty)
                factor, coefficients, has_failed = solve(gram.T, moment, overwrite_a=True)
                if not has_failed:
                    break
            solved.append((factor, coefficients))
        return solved


def ridge_predictions(coefficients: Sequence[Array], columns: Array, folds: Indexes) -> Floats:
    """Of any rows, each by the model that did not learn from its fold."""
    return by_fold(folds, lambda fold, rows: with_intercept(columns[rows]) @ coefficients[fold]).astype(np.float64)


def plain_ridge(columns: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The coefficients and the fitted values, from all rows and with a penalty of 1."""
    coefficients = np.linalg.solve(columns.T @ columns + np.eye(columns.shape[1]), columns.T @ targets)
    return np.asarray(coefficients), columns @ coefficients


def with_intercept(columns: Floats) -> Floats:
    return np.column_stack([columns, np.full(len(columns), _INTERCEPT, columns.dtype)])
