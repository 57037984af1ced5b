"""Several class labels for one item: the model of Dawid and Skene (1979), fitted by EM.

Each source has a confusion matrix. Its prior is the matrix of all sources, tilted by that source's own accuracy, so a
source with few votes is taken to be like the others.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from labelsieve.arrays import Floats, Indexes
from labelsieve.data.keys import Keys
from labelsieve.decide.votes import FLAG_ABOVE, NO_SECOND_VOTES, Ballots
from labelsieve.tasks.classes.judgement import ClassJudgement
from labelsieve.tasks.classes.verdicts import Verdicts

# From a class for each item, the judgement of those by the items' features, and the class probabilities.
ItemModel = Callable[[Indexes], tuple[ClassJudgement, Floats]]

_STEPS = 30
_DOUBT_ABOVE = 0.3


@dataclass(frozen=True)
class Constants:
    """`make fit ARGS=votes` finds them again."""

    # The weight of a source's prior, in votes for each true class.
    prior_votes: float = 5
    # The classes' shares are estimated from the same votes, and at full weight would feed on themselves.
    weight_of_shares: float = 0.5
    # People err on the same hard items, so n votes count as n / (1 + this * (n - 1)).
    correlation: float = 0.3


@dataclass(frozen=True)
class ClassVotes:
    items: Keys
    sources: Keys | None
    class_count: int
    model: ItemModel | None
    constants: Constants = Constants()

    def judge(self, given: Indexes) -> ClassJudgement:
        ballots = Ballots(self.items, self.sources)
        item, is_alone = ballots.item, ballots.is_alone
        truth, by_features = self._posterior(ballots, given, None), None
        if self.model:
            consensus = np.where(is_alone[self.items.first_rows], given[self.items.first_rows], truth.argmax(axis=1))
            by_features, probabilities = self.model(consensus)
            truth = self._posterior(ballots, given, probabilities)

        # Where nobody else voted, the features judge the label as they would any other.
        flagged_alone = doubtful_alone = np.zeros(len(given), dtype=bool)
        if by_features is not None and by_features.doubtful is not None:
            flagged_alone, doubtful_alone = (
                is_alone & one[item] for one in (by_features.flagged, by_features.doubtful)
            )
            lone = item[is_alone]
            rivals = probabilities[lone] + 1e-12
            rivals[np.arange(len(lone)), given[is_alone]] = 0
            wrong = np.maximum(by_features.probability[lone], 1 - truth[lone, given[is_alone]])
            truth[lone] = rivals / np.maximum(rivals.sum(axis=1, keepdims=True), 1e-300) * wrong[:, None]
            truth[lone, given[is_alone]] = 1 - wrong

        truth[np.arange(len(truth)), truth.argmax(axis=1)] += 1e-12  # in a tie, too, an item has one consensus
        verdicts = Verdicts.of(truth[item], given)
        probability = np.clip(1 - verdicts.own, 0, 1)
        flagged = verdicts.differs & ((probability > FLAG_ABOVE) | flagged_alone)
        warnings = [NO_SECOND_VOTES] if is_alone.all() and not self.model else []
        doubtful = flagged | doubtful_alone | ((probability > _DOUBT_ABOVE) & (verdicts.differs | ~is_alone))
        judgement = ClassJudgement.of(verdicts, probability, flagged, doubtful, warnings)
        if by_features is None:
            return judgement
        warnings = by_features.warnings if is_alone.all() else []
        return replace(judgement, cached=by_features.cached, warnings=warnings)

    def _posterior(self, ballots: Ballots, given: Indexes, by_features: Floats | None) -> Floats:
        """Items by classes."""
        classes, constants = self.class_count, self.constants
        # Only the pairs of a source and a class that occur, because there may be thousands of each.
        codes, pair = np.unique(ballots.source * classes + given, return_inverse=True)
        source, answer = np.divmod(codes, classes)
        votes = csr_array((ballots.weight, (ballots.item, pair)))
        by_source, by_answer = (_indicators(one, size) for one, size in ((source, source[-1] + 1), (answer, classes)))
        is_right, counts = answer[:, None] == np.arange(classes), votes.sum(axis=1)[:, None]
        tempering = 1 + constants.correlation * (counts - 1)

        truth = votes @ by_answer.T.toarray() / counts
        for _ in range(_STEPS):
            confusion = votes.T @ truth
            totals, pooled = by_source @ confusion, by_answer @ confusion + 1 / classes + 2 * np.eye(classes)
            pooled /= pooled.sum(axis=0)
            right, cast = by_source @ confusion[is_right], totals.sum(axis=1)
            usual = (right.sum() + 1) / (cast.sum() + 2)
            accuracy = (right + constants.prior_votes * usual) / (cast + constants.prior_votes)
            tilt = (accuracy / (1 - accuracy) / (usual / (1 - usual)))[source, None]
            prior = pooled[answer] * np.where(is_right, tilt, 1) / (1 + pooled.diagonal() * (tilt - 1))
            likelihood = (confusion + constants.prior_votes * prior) / (totals[source] + constants.prior_votes)
            evidence = votes @ np.log(likelihood)
            if by_features is None:
                evidence += constants.weight_of_shares * np.log(truth.sum(axis=0) + 1)
            else:
                shares = by_features.mean(axis=0) + 1e-6
                evidence += np.log(by_features + 1e-4) - (1 - constants.weight_of_shares) * np.log(shares)
            truth = softmax(evidence, axis=1)
        return np.asarray(softmax(evidence / tempering, axis=1))


def _indicators(codes: Indexes, size: int) -> csr_array:
    return csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))), (size, len(codes)))
