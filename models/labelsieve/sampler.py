"""A pipeline step that leaves out the rows with wrong labels."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing

from labelsieve.api.options import DEFAULT_METHOD, AskedKind
from labelsieve.api.results import Detection, RegressionFilter
from labelsieve.arrays import Indexes
from labelsieve.data.cells import as_array, as_numbers, number_in
from labelsieve.data.tag_labels import are_tags
from labelsieve.data.times import dates_in
from labelsieve.errors import InputError
from labelsieve.kinds import Kind, check_asked_kind, kind_of_numbers, only_rows
from labelsieve.limits import LIBRARY_LIMITS
from labelsieve.pipeline import detect_label_noise, filter_regression


class LabelNoiseFilter(BaseEstimator):  # type: ignore[misc]
    """A sampler for imbalanced-learn's `Pipeline`, which applies it when fitting and skips it when predicting.

    After fitting, `kind_` says how the labels were judged, `result_` is the whole result, and `sample_indices_` has the
    kept rows' positions.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        kind: AskedKind = "auto",
        false_discovery_rate: float | None = None,
        top_k: int | None = None,
        seed: int = 0,
    ) -> None:
        self.method = method
        self.kind = kind
        self.false_discovery_rate = false_discovery_rate
        self.top_k = top_k
        self.seed = seed

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        check_asked_kind(self.kind)
        self.kind_ = self._kind_of(X, y) if self.kind == "auto" else self.kind
        options = {"groups": groups, "false_discovery_rate": self.false_discovery_rate, "top_k": self.top_k}
        self.result_: RegressionFilter | Detection
        if self.kind_ in ("numbers", "grades"):
            self.result_ = filter_regression(X, y, method=self.method, seed=self.seed, **options)
        elif self.method == DEFAULT_METHOD:
            self.result_ = detect_label_noise(y, features=X, seed=self.seed, **options)
        else:
            raise InputError(
                f"{self.method} is for numbers, and these look like classes; leave it out, or set kind='numbers'."
            )
        self.sample_indices_ = np.flatnonzero(~self.result_.flagged)
        return self

    def fit_resample(self, X: Any, y: Any, groups: Any = None) -> tuple[Any, Any]:
        """The kept rows, in the types that they came in. A data frame keeps its index."""
        kept = self.fit(X, y, groups).sample_indices_
        return _safe_indexing(X, kept), _safe_indexing(y, kept)

    def _kind_of(self, X: Any, y: Any) -> Kind:
        if are_tags(y, LIBRARY_LIMITS):
            return "tags"
        labels = as_array(y, "labels", LIBRARY_LIMITS).ravel()
        if labels.dtype.kind in "mM" or (labels.dtype == object and dates_in(labels) is not None):
            return "numbers"
        if str(getattr(y, "dtype", "")) == "category" or (labels.dtype == object and None in map(number_in, labels)):
            return "classes"
        numbers = as_numbers(labels, "labels")

        def as_classes(rows: Indexes) -> Detection:
            return detect_label_noise(only_rows(numbers, rows), features=X, seed=self.seed)

        kind, reason, _ = kind_of_numbers(numbers, as_classes)
        if kind == "grades":
            warnings.warn(f"The labels are judged as numbers, since {reason}; set kind to settle it.", stacklevel=3)
        return kind
