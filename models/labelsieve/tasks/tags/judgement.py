"""The chance that each tag of each row is wrong."""

from dataclasses import dataclass

import numpy as np

from labelsieve.api.results import Notice
from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.decide.cuts import doubt_threshold
from labelsieve.decide.judgement import Judgement
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.tasks.tags.noise_model import NoiseModel
from labelsieve.tasks.tags.scores import scorer_for
from labelsieve.tasks.tags.signals import TagSignals
from labelsieve.threads import single_threaded_blas

FLAG_ABOVE = 0.7
FEWEST_USES = 5
_CELLS_AT_ONCE = 200_000
_LEAST_SHARE_EXPLAINED = 0.02

_RARE = Notice(
    "rare_tags", f"Tags that fewer than {FEWEST_USES} rows have, or lack, cannot be learnt, and are not judged."
)
_WEAK = Notice(
    "weak_model", "The features say little about the tags, so a tag is judged by the row's other tags alone."
)


@dataclass(frozen=True, kw_only=True)
class TagJudgement(Judgement):
    """`by_tag` is rows by tags. A row is taken to have at most one wrong tag, so those add up to its `probability`."""

    probability: Floats
    doubtful: Mask
    by_tag: Floats

    @classmethod
    def of(cls, predictions: Floats, given: Mask, *, cached: bool) -> "TagJudgement":
        by_tag = predictions[:, 1:]
        probability = by_tag.sum(axis=1).clip(max=1)
        flagged = probability > FLAG_ABOVE
        return cls(
            by_tag=by_tag,
            score=probability,
            probability=probability,
            flagged=flagged,
            doubtful=flagged | (probability > max(0.1, doubt_threshold(probability) if probability.any() else 1)),
            warnings=[_RARE] * (not _is_learnable(given).all())
            + [_WEAK] * bool(predictions[0, 0] < _LEAST_SHARE_EXPLAINED),
            cached=cached,
        )


def predict_tags(table: FeatureMatrix, given: Mask, groups: Indexes | None) -> Floats:
    """For the cache, one array: the share of the tags' variance that the features explain, and then `by_tag`.

    The second pass learns from the tags as the first would mend them.
    """
    predictions, is_learnable = np.zeros((len(given), 1 + given.shape[1])), _is_learnable(given)
    if not is_learnable.any():
        return predictions
    cleaned = given = given[:, is_learnable]
    count = -(-given.size // _CELLS_AT_ONCE)
    parts = [slice(start, None, count) for start in range(count)]  # strided, so that the first is a fair sample
    with single_threaded_blas:
        scores_of = scorer_for(table, groups)
        for _ in range(2):
            scores = scores_of(cleaned.astype(np.float64))
            signals, odds = TagSignals(scores, given, cleaned), np.empty(given.shape)
            model = NoiseModel.fit(signals.of_rows(parts[0]), given[parts[0]])
            for rows in parts:
                odds[rows] = model.odds_wrong(signals.of_rows(rows), given[rows])
            by_tag = odds / (1 + odds.sum(axis=1, keepdims=True))
            cleaned = given ^ (by_tag > 0.5)
    predictions[:, 0] = 1 - ((given - scores) ** 2).mean() / given.var(axis=0).mean()
    predictions[:, 1:][:, is_learnable] = by_tag
    return predictions


def _is_learnable(given: Mask) -> Mask:
    uses = given.sum(axis=0)
    return np.asarray(np.minimum(uses, len(given) - uses) >= FEWEST_USES)
