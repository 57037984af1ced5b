"""The two operations on numeric labels: check the input, let a method judge it, and cut."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from labelsieve.arrays import Mask, highest, spread
from labelsieve.cache import Cache, NoCache
from labelsieve.inputs.options import check_cut
from labelsieve.regression.method import Judgement
from labelsieve.regression.methods import DEFAULT_METHOD, method_named
from labelsieve.regression.rows import read_rows
from labelsieve.results import NoiseEstimate, Provenance, RegressionFilter, Skipped


def estimate_noise(
    features: Any = None,
    labels: Any = None,
    *,
    predictions: Any = None,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    groups: Any = None,
    parameters: Mapping[str, float] | None = None,
    cache: Cache | None = None,
) -> NoiseEstimate:
    """Estimates the error in each numeric label, from `features` or from the caller's out-of-sample `predictions`."""
    chosen = method_named(method, parameters, must_estimate=True)
    rows, judged = read_rows(features, labels, predictions, groups, seed)
    judgement = chosen.judge(rows, cache or NoCache())
    return _estimate_from(judgement, judged, Provenance(method, int(seed)))


def filter_regression(
    features: Any = None,
    labels: Any = None,
    *,
    predictions: Any = None,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    groups: Any = None,
    parameters: Mapping[str, float] | None = None,
    top_k: int | None = None,
    cache: Cache | None = None,
) -> RegressionFilter:
    """Estimates as `estimate_noise` does, and says which rows to keep. `top_k` drops the k most suspect rows."""
    chosen = method_named(method, parameters, must_estimate=False)
    check_cut("false_discovery_rate", None, top_k)
    rows, judged = read_rows(features, labels, predictions, groups, seed)
    judgement = chosen.judge(rows, cache or NoCache())
    drop = judgement.drop if top_k is None else highest(judgement.score, top_k, among=judgement.score > 0)
    keep = spread(~drop, judged, True)
    estimate = _estimate_from(judgement, judged, Provenance(method, int(seed)))
    return RegressionFilter(**vars(estimate), keep=keep, keep_ratio=float(keep.mean()))


def _estimate_from(judgement: Judgement, judged: Mask, provenance: Provenance) -> NoiseEstimate:
    return NoiseEstimate(
        suggested=spread(judgement.suggested, judged, np.nan),
        lower=spread(judgement.lower, judged, np.nan),
        upper=spread(judgement.upper, judged, np.nan),
        noise=spread(judgement.noise, judged, np.nan),
        score=spread(judgement.score, judged, np.nan),
        probability=None if judgement.probability is None else spread(judgement.probability, judged, np.nan),
        noise_rate=judgement.noise_rate,
        skipped=[Skipped(index, "The label is missing.") for index in np.flatnonzero(~judged).tolist()],
        warnings=judgement.warnings,
        cached=judgement.cached,
        provenance=provenance,
    )
