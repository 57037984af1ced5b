"""Several numeric labels for one item.

A source reads an item's true value with a slope, a bias and a scatter of its own (a one-factor model), or makes a wild
error. The consensus weighs the votes by that. Each vote is then judged by the consensus of the others.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit
from scipy.stats import cauchy, t

from labelsieve.arrays import Floats, Indexes
from labelsieve.data.keys import Keys
from labelsieve.decide.votes import FLAG_ABOVE, NO_SECOND_VOTES, Ballots
from labelsieve.tasks.numbers.auto.method import score_of
from labelsieve.tasks.numbers.auto.warp import NORMAL_10_TO_90
from labelsieve.tasks.numbers.method import NumericJudgement

_STEPS = 15
# What is known of all sources counts as this many votes of one: for its rate of errors, and for its slope and scatter.
_PRIOR_VOTES, _PRIOR_VOTES_FOR_HABITS = 10, 50
_DEGREES_OF_FREEDOM = 10
_WILD_DEVIATIONS = 4
_DOUBT_ABOVE = 0.2
_NINETY_PERCENT = 1.645


def judge_votes(
    labels: Floats, items: Keys, sources: Keys | None, model: Callable[[Floats], NumericJudgement] | None
) -> NumericJudgement:
    """`model` judges a number for each item by the items' features."""
    ballots, origin = Ballots(items, sources), float(np.median(labels))
    item, distances = ballots.item, np.abs(labels - origin)
    unit = float(np.median(distances[distances > 0])) if distances.any() else 1.0
    standard = np.clip((labels / 2 - origin / 2), -1e9 * min(unit, 1e290), 1e9 * min(unit, 1e290)) * 2 / unit
    panel = _Panel(ballots, standard)
    by_features = None
    if model:
        by_features = model(
            np.where(ballots.is_alone, labels, origin + unit * panel.fit().mean[item])[items.first_rows]
        )
        middle = (by_features.lower / 2 + by_features.upper / 2 - origin) / unit
        deviation = (by_features.upper - by_features.lower) / unit / (2 * _NINETY_PERCENT)
        panel.forecast = middle, np.maximum(deviation, 1e-6) ** -2
    fit = panel.fit()

    suggested, reach = origin + unit * fit.mean[item], unit * _NINETY_PERCENT * np.sqrt(fit.variance[item])
    found = {"suggested": suggested, "lower": suggested - reach, "upper": suggested + reach, "probability": fit.wrong}
    found |= {"flagged": fit.wrong > FLAG_ABOVE, "doubtful": fit.wrong > _DOUBT_ABOVE, "slip": np.full(len(item), None)}
    # A vote that is alone stands, unless the features judge it as they would any other label.
    found["suggested"] = np.where(ballots.is_alone, labels, suggested)
    if by_features:
        found = {name: np.where(ballots.is_alone, getattr(by_features, name)[item], one) for name, one in found.items()}
    alone_warnings = by_features.warnings if by_features else [NO_SECOND_VOTES]
    return NumericJudgement(
        **found,  # type: ignore[arg-type]
        noise=labels - found["suggested"],
        score=score_of(found["probability"], np.abs(labels / 2 - found["suggested"] / 2)),
        warnings=alone_warnings if ballots.is_alone.all() else [],
        cached=bool(by_features and by_features.cached),
    )


@dataclass(frozen=True)
class _Fit:
    """Each item's true value and its variance, and each vote's chance of being wrong."""

    mean: Floats
    variance: Floats
    wrong: Floats


class _Panel:
    """`forecast` has a value and its precision for each item, from its features."""

    def __init__(self, ballots: Ballots, labels: Floats) -> None:
        self._item, self._source, self._labels = ballots.item, ballots.source, labels
        self._weight, self._is_alone = ballots.weight, ballots.is_alone
        self._medians = _medians(labels, ballots.item)
        self._spread = max(float(np.subtract(*np.quantile(labels, [0.9, 0.1]))) / NORMAL_10_TO_90, 1.0)
        self.forecast: tuple[Floats, Floats] | None = None

    def fit(self) -> _Fit:
        item, source, labels, sources = self._item, self._source, self._labels, self._source.max() + 1
        centre, precision = self.forecast or (np.zeros(len(self._medians)), np.full(len(self._medians), 1e-12))
        trust, pooled = self._first_trust()
        slope, bias, variance = np.ones(sources), np.zeros(sources), np.full(sources, pooled)
        wild_rate = wrong_rate = np.full(sources, 0.02)
        for _ in range(_STEPS):
            read = (labels - bias[source]) / slope[source]
            vote_precision = self._weight * trust * (slope**2 / variance)[source]
            total, weighted = (
                np.bincount(item, vote_precision) + precision,
                np.bincount(item, vote_precision * read) + precision * centre,
            )
            mean, others_precision = weighted / total, np.maximum(total[item] - vote_precision, 1e-12)
            others = (weighted[item] - vote_precision * read) / others_precision

            counted = self._weight * trust * ~self._is_alone
            slope, bias, variance, pooled = self._source_parameters(mean[item], 1 / total[item], counted, pooled)
            honest = self._scatter(
                labels - others, others, counted * (others_precision > 0.3 / pooled), pooled, others_precision
            )
            own = labels - bias[source] - slope[source] * others
            wild, wild_rate = self._wrong(own, honest + (variance[source] - pooled).clip(0), wild_rate, pooled)
            wrong, wrong_rate = self._wrong(labels - others, honest, wrong_rate, pooled)
            trust = np.maximum((trust + 1 - wild) / 2, 1e-9)
        if self.forecast is None:
            # Of two who disagree, the one with the less usual value may still be right.
            wrong = np.where(np.bincount(item, self._weight)[item] > 2.5, wrong, np.minimum(wrong, FLAG_ABOVE))
            # Towards the usual value, as far as the votes leave doubt.
            middle = np.median(mean)
            mean = middle + (mean - middle) * (1 - 1 / (1 + total * np.mean((mean - middle) ** 2)))
        return _Fit(mean, 1 / total, wrong)

    def _first_trust(self) -> tuple[Floats, float]:
        """By sigma clipping around the items' medians. Also the variance that is left."""
        residuals, is_near = self._labels - self._medians[self._item], ~self._is_alone
        variance = self._spread**2
        for _ in range(_STEPS if is_near.any() else 0):
            variance = float(np.mean(residuals[is_near] ** 2))
            is_near &= residuals**2 <= _WILD_DEVIATIONS**2 * variance
        return np.where(is_near | self._is_alone, 1, 1e-9), max(variance, self._least_variance)

    @property
    def _least_variance(self) -> float:
        """Where most votes agree exactly, the smallest step between labels is still no error."""
        steps = np.diff(np.unique(self._labels))
        return float(np.clip(steps.min(initial=1), 1e-6, self._spread) ** 2 / 2)

    def _source_parameters(
        self, mean: Floats, mean_variance: Floats, counted: Floats, pooled: float
    ) -> tuple[Floats, Floats, Floats, float]:
        """Each source's slope, bias and variance, and the `pooled` variance of all."""
        source, labels = self._source, self._labels

        def per_source(values: Floats | float) -> Floats:
            return np.asarray(np.bincount(source, counted * values), dtype=np.float64)

        def median_of(values: Floats) -> float:
            return float(np.quantile(values, 0.5, weights=votes + 1e-12, method="inverted_cdf"))

        votes = per_source(1)
        level, given = (per_source(one) / (votes + 1e-12) for one in (mean, labels))
        centred, prior = mean - level[source], _PRIOR_VOTES_FOR_HABITS * pooled
        slope = (per_source(centred * (labels - given[source])) + prior) / (per_source(centred**2) + prior)
        slope = np.maximum(slope / max(median_of(slope), 0.05), 0.05)
        offset = (given - level) * votes / (votes + 1)
        offset -= median_of(offset)
        # An offset well within the scatter comes from the source's items as much as from the source.
        bias = offset * offset**2 / (offset**2 + pooled * (0.25 + 4 / (votes + 1e-12))) + (1 - slope) * level
        squares = per_source(
            (labels - bias[source] - slope[source] * mean) ** 2 + np.minimum(mean_variance, 1e6 * pooled)
        )
        if votes.any():
            pooled = max(median_of(squares / (votes + 1e-12)), self._least_variance)
        return slope, bias, (squares + _PRIOR_VOTES_FOR_HABITS * pooled) / (votes + _PRIOR_VOTES_FOR_HABITS), pooled

    def _scatter(
        self, residuals: Floats, level: Floats, counted: Floats, pooled: float, others_precision: Floats
    ) -> Floats:
        """The variance of an honest vote around the others' consensus. It may grow with the value."""
        offsets = level - self._labels.min()
        columns = np.column_stack([np.ones(len(level)), offsets**2])
        root = np.sqrt(counted) / (1 + offsets**2 / np.mean(offsets**2 + 1e-12))
        trend = columns @ nnls(columns * root[:, None], np.minimum(residuals**2, 1e3 * pooled) * root)[0]
        return np.asarray(np.maximum(trend, pooled) + np.minimum(1 / others_precision, self._spread**2))

    def _wrong(self, residuals: Floats, variance: Floats, rate: Floats, pooled: float) -> tuple[Floats, Floats]:
        """Each vote's chance of being a wide error, and each source's rate of them."""
        honest = t.logpdf(residuals, _DEGREES_OF_FREEDOM, scale=np.sqrt(variance))
        wide = cauchy.logpdf(residuals, scale=max(self._spread, _WILD_DEVIATIONS * pooled**0.5))
        right = np.maximum(expit(honest - wide + np.log((1 - rate) / rate)[self._source]), 1e-30)
        # One of an item's votes is taken to be right.
        wrong = 1 - right / np.minimum(1, np.bincount(self._item, right)[self._item])
        counted = ~self._is_alone
        overall = (wrong.sum() + 0.1) / (counted.sum() + 5)
        rate = (np.bincount(self._source, wrong) + _PRIOR_VOTES * overall) / (
            np.bincount(self._source, counted) + _PRIOR_VOTES
        )
        return wrong.clip(0), rate


def _medians(values: Floats, groups: Indexes) -> Floats:
    in_order, sizes = values[np.lexsort((values, groups))], np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    return np.asarray((in_order[starts + (sizes - 1) // 2] + in_order[starts + sizes // 2]) / 2)
