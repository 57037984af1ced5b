"""A pipeline step that leaves out the rows with wrong numeric labels."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing

from labelsieve.api.options import DEFAULT_METHOD
from labelsieve.pipeline import filter_regression


class LabelNoiseFilter(BaseEstimator):  # type: ignore[misc]
    """A sampler for imbalanced-learn's `Pipeline`, which applies it when fitting and skips it when predicting.

    After fitting, `result_` is the whole `RegressionFilter` and `sample_indices_` has the kept rows' positions.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        false_discovery_rate: float | None = None,
        top_k: int | None = None,
        seed: int = 0,
    ) -> None:
        self.method = method
        self.false_discovery_rate = false_discovery_rate
        self.top_k = top_k
        self.seed = seed

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        self.result_ = filter_regression(X, y, groups=groups, **self.get_params())
        self.sample_indices_ = np.flatnonzero(self.result_.keep)
        return self

    def fit_resample(self, X: Any, y: Any, groups: Any = None) -> tuple[Any, Any]:
        """The kept rows, in the types that they came in. A data frame keeps its index."""
        kept = self.fit(X, y, groups).sample_indices_
        return _safe_indexing(X, kept), _safe_indexing(y, kept)
