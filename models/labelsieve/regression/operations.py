"""The two operations on numeric labels: check the input, let a method judge it, and cut."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from labelsieve.arrays import Mask, spread
from labelsieve.cache import Cache, NoCache
from labelsieve.inputs.options import check_cut
from labelsieve.regression.cuts import rows_to_drop
from labelsieve.regression.method import Judgement
from labelsieve.regression.methods import DEFAULT_METHOD, method_named
from labelsieve.regression.rows import read_rows
from labelsieve.regression.self_test import run_self_test
from labelsieve.results import NoiseEstimate, Provenance, RegressionFilter, SelfTest, Skipped


def estimate_noise(
    features: Any = None,
    labels: Any = None,
    *,
    predictions: Any = None,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    groups: Any = None,
    parameters: Mapping[str, float] | None = None,
    self_test: bool = False,
    cache: Cache | None = None,
) -> NoiseEstimate:
    """Estimates the error in each numeric label, from `features` or from the caller's out-of-sample `predictions`."""
    chosen = method_named(method, parameters, must_estimate=True)
    rows, judged = read_rows(features, labels, predictions, groups, seed)
    judge = partial(chosen.judge, cache=cache or NoCache())
    judgement = judge(rows)
    tested = run_self_test(rows, judgement, lambda copy: judge(copy).drop) if self_test else None
    return _estimate_from(judgement, judgement.drop, judged, tested, Provenance(method, int(seed)))


def filter_regression(
    features: Any = None,
    labels: Any = None,
    *,
    predictions: Any = None,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    groups: Any = None,
    parameters: Mapping[str, float] | None = None,
    self_test: bool = False,
    false_discovery_rate: float | None = None,
    top_k: int | None = None,
    cache: Cache | None = None,
) -> RegressionFilter:
    """Estimates as `estimate_noise` does, and says which rows to keep.

    In place of the automatic cut, `false_discovery_rate` bounds the expected share of right labels among the dropped
    rows, and `top_k` drops the k most suspect rows.
    """
    chosen = method_named(method, parameters, must_estimate=False)
    check_cut(top_k, false_discovery_rate=false_discovery_rate)
    rows, judged = read_rows(features, labels, predictions, groups, seed)
    judge = partial(chosen.judge, cache=cache or NoCache())
    cut = partial(rows_to_drop, false_discovery_rate=false_discovery_rate, top_k=top_k)
    judgement = judge(rows)
    drop = cut(judgement)
    keep = spread(~drop, judged, True)
    # Planted errors would compete for a review budget, so they are counted at the automatic cut instead.
    tested = run_self_test(rows, judgement, lambda copy: cut(judge(copy), top_k=None)) if self_test else None
    estimate = _estimate_from(judgement, drop, judged, tested, Provenance(method, int(seed)))
    return RegressionFilter(**vars(estimate), keep=keep, keep_ratio=float(keep.mean()))


def _estimate_from(
    judgement: Judgement, drop: Mask, judged: Mask, self_test: SelfTest | None, provenance: Provenance
) -> NoiseEstimate:
    return NoiseEstimate(
        suggested=spread(judgement.suggested, judged, np.nan),
        lower=spread(judgement.lower, judged, np.nan),
        upper=spread(judgement.upper, judged, np.nan),
        noise=spread(judgement.noise, judged, np.nan),
        score=spread(judgement.score, judged, np.nan),
        probability=None if judgement.probability is None else spread(judgement.probability, judged, np.nan),
        doubtful=spread(drop if judgement.doubtful is None else drop | judgement.doubtful, judged, False),
        slip=np.full(len(judged), None) if judgement.slip is None else spread(judgement.slip, judged, None),
        self_test=self_test,
        noise_rate=judgement.noise_rate,
        skipped=[Skipped(index, "The label is missing.") for index in np.flatnonzero(~judged).tolist()],
        warnings=judgement.warnings,
        cached=judgement.cached,
        provenance=provenance,
    )
