"""What a call returns. Per-row arrays keep the request's length and order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

ClassValue = str | int | bool


@dataclass(frozen=True)
class Skipped:
    """A row that was not judged. It is kept, and never flagged."""

    index: int
    reason: str


@dataclass(frozen=True)
class Notice:
    code: str
    message: str


@dataclass(frozen=True)
class Provenance:
    method: str
    seed: int
    model_hash: str | None
    version: str


@dataclass(frozen=True)
class PlantedErrors:
    size: float
    planted: int
    caught: int


@dataclass(frozen=True)
class SelfTest:
    """From `detectable_error` upwards, four in five planted errors were caught. It is None if no size was."""

    detectable_error: float | None
    levels: list[PlantedErrors]


@dataclass(frozen=True, kw_only=True)
class Result:
    noise_rate: float
    skipped: list[Skipped]
    warnings: list[Notice]
    cached: bool
    provenance: Provenance
    self_test: SelfTest | None


@dataclass(frozen=True, kw_only=True)
class NoiseEstimate(Result):
    """Skipped rows hold NaN. `probability` is None for a method that gives none.

    `slip` has a code, such as "decimal", where a common slip fits, and otherwise None.
    """

    suggested: NDArray[np.float64]
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    noise: NDArray[np.float64]
    score: NDArray[np.float64]
    probability: NDArray[np.float64] | None
    doubtful: NDArray[np.bool_]
    slip: NDArray[Any]


@dataclass(frozen=True, kw_only=True)
class RegressionFilter(NoiseEstimate):
    keep: NDArray[np.bool_]
    keep_ratio: float


@dataclass(frozen=True, kw_only=True)
class Detection(Result):
    """Skipped rows hold NaN, and None in `suggested`. The two matrices have one row for each given class."""

    flagged: NDArray[np.bool_]
    doubtful: NDArray[np.bool_]
    probability: NDArray[np.float64]
    score: NDArray[np.float64]
    suggested: NDArray[Any]
    likelihood: NDArray[np.float64]
    classes: list[ClassValue]
    confusion: NDArray[np.int64]
    histogram: NDArray[np.int64]
    conflicts: list[list[int]]


@dataclass(frozen=True)
class Embeddings:
    """`values` has a row for each image, of NaN where the image is skipped."""

    values: NDArray[np.float32]
    skipped: list[Skipped]
    cached: bool
    model_hash: str
