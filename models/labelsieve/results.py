"""What the three operations return. Per-row arrays keep the request's length and order."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version

from labelsieve.arrays import Array, Floats, Indexes, Mask

VERSION = version("labelsieve")

ClassValue = str | int | bool


@dataclass(frozen=True)
class Skipped:
    """A row that was not judged. It is kept, and never flagged."""

    index: int
    reason: str


def with_reasons(skipped: Iterable[Skipped], causes: Iterable[Skipped]) -> list[Skipped]:
    """For rows whose labels were withheld because of `causes`, such as an unreadable image: those reasons instead."""
    by_row = {row.index: row for row in causes}
    return [by_row.get(row.index, row) for row in skipped]


@dataclass(frozen=True)
class Notice:
    """A warning: `code` is for programs, `message` for people."""

    code: str
    message: str


@dataclass(frozen=True)
class Provenance:
    method: str
    seed: int
    model_hash: str | None = None
    version: str = VERSION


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

    suggested: Floats
    lower: Floats
    upper: Floats
    noise: Floats
    score: Floats
    probability: Floats | None
    doubtful: Mask
    slip: Array


@dataclass(frozen=True, kw_only=True)
class RegressionFilter(NoiseEstimate):
    keep: Mask
    keep_ratio: float


@dataclass(frozen=True, kw_only=True)
class Detection(Result):
    """Skipped rows hold NaN, and None in `suggested`. The two matrices have one row for each given class.

    Each of `conflicts` lists rows that are copies, or nearly, and whose labels disagree.
    """

    flagged: Mask
    doubtful: Mask
    probability: Floats
    score: Floats
    suggested: Array
    likelihood: Floats
    classes: list[ClassValue]
    confusion: Indexes
    histogram: Indexes
    conflicts: list[list[int]]
