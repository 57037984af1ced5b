"""The classifiers of a table's columns, or of an embedding. Each scores a row by what the other folds taught it."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes, Mask, squared_lengths
from labelsieve.learning.design import Design
from labelsieve.learning.nystrom import Nystrom
from labelsieve.learning.ridge import Ridge, ridge_predictions
from labelsieve.parts import kept_part
from labelsieve.progress import stage
from labelsieve.randomness import generator
from labelsieve.tasks.classes import trees

_LINEAR_PENALTIES = (0.1, 30, 1000, 10_000, 100_000)
_KERNEL_PENALTIES = (0.003, 0.1, 1, 10)
_LANDMARKS_FOR_TABLES, _LANDMARKS_FOR_EMBEDDINGS = 500, 1500


class RidgeScorer:
    """It fits one-hot labels by least squares, on which a wrong label pulls far less than on a logistic model."""

    def __init__(self, columns: Array, targets: Floats, folds: Indexes, penalties: Sequence[float]) -> None:
        self._unfitted = partial(Ridge, columns, targets, np.ones(len(targets)), folds, penalties)
        self._targets = targets

    def fit(self, is_trusted: Mask) -> Floats:
        """First on all rows, and then at most once on fewer, after which the ridge's memory is given back."""

        def fitted() -> list[Array]:
            ridge = self._ridge
            if not is_trusted.all():
                ridge.downdate((~is_trusted).astype(np.float64))
                del self._ridge
            return [ridge.predictions, *ridge.coefficients]

        scores, *self._coefficients = kept_part(fitted)
        return scores

    def of_others(self, columns: Array, folds: Indexes) -> Floats:
        return ridge_predictions(self._coefficients, columns, folds)

    @cached_property
    def _ridge(self) -> Ridge:
        """At the penalty whose scores correlate best with the labels, whatever their scale."""

        def loss(scores: Floats, rows: Indexes) -> float:
            scores, targets = scores - scores.mean(axis=0), self._targets[rows]
            return -float(np.vdot(scores, targets) / np.sqrt(float(squared_lengths(scores).sum()) + 1e-300))

        ridge = self._unfitted(loss)
        del self._unfitted  # the ridge has its own copy of the columns
        return ridge


class ColumnModels:
    """`ridges` are yet to be fitted. The trees are fitted once, and have given their `tree_scores`."""

    def __init__(
        self, design: Design, targets: Floats, folds: Indexes, seed: int, *, is_embedding: bool, has_others: bool
    ) -> None:
        points, self._is_embedding = design.compressed, is_embedding
        self._training_set = points, targets.argmax(axis=1), targets.shape[1], folds
        self._seed, self.tree_scores, relevance = seed, [], np.ones(points.shape[1])
        if not is_embedding:
            with stage("Growing trees", 2) as advance:
                votes, importance = kept_part(lambda: [self._forest.votes(points, folds), self._forest.importance])
                advance()
                can_boost = targets.shape[1] <= trees.MOST_CLASSES_TO_BOOST
                self._boosted = trees.Boosting(*self._training_set, keeps_trees=has_others) if can_boost else None
            self.tree_scores = _tree_scores(votes, self._boosted.scores if self._boosted else None)
            relevance = np.sqrt(importance / (points.std(axis=0) + 1e-9))
        count, sharpness = (_LANDMARKS_FOR_EMBEDDINGS, 1.0) if is_embedding else (_LANDMARKS_FOR_TABLES, 2.0)
        landmarks = points[generator(seed, "probe").permutation(len(points))[:count]]
        self._kernel = Nystrom(landmarks.astype(np.float32), sharpness, relevance)
        self.ridges = [
            RidgeScorer(columns, targets, folds, penalties)
            for columns, penalties in zip(self._columns(design), (_LINEAR_PENALTIES, _KERNEL_PENALTIES), strict=True)
        ]

    def of_others(self, design: Design, folds: Indexes) -> list[Floats]:
        """For rows that were not learnt from: the ridge models' scores, and then the trees'."""
        scores = [
            one.of_others(columns, folds) for one, columns in zip(self.ridges, self._columns(design), strict=True)
        ]
        if self._is_embedding:
            return scores
        boosted = self._boosted.of_others(design.compressed, folds) if self._boosted else None
        return scores + _tree_scores(self._forest.votes(design.compressed, folds), boosted)

    @cached_property
    def _forest(self) -> trees.Forest:
        return trees.Forest(*self._training_set, self._seed)

    def _columns(self, design: Design) -> list[Array]:
        """A table's columns can be all but collinear, which single precision would not resolve."""
        linear = design.linear.astype(np.float32) if self._is_embedding else design.linear
        return [linear, self._kernel.columns(design.compressed)]


def _tree_scores(votes: Floats, boosted: Floats | None) -> list[Floats]:
    if boosted is None:  # among very many classes, only the logarithm tells a close second from an impossible class
        return [votes, np.log(votes + 1 / votes.shape[1])]
    return [votes, boosted]
