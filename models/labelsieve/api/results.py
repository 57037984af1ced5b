"""What the operations return. Per-row arrays keep the request's length and order.

A skipped row holds NaN, None or False, and is kept.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .declaration import About
from .tables import Shown

ClassValue = str | int | bool
Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.object_]
Classes = NDArray[Any]
Counts = NDArray[np.intp]


@dataclass(frozen=True)
class Skipped:
    """A row that was not judged. It is kept, and never flagged."""

    index: int
    reason: str


@dataclass(frozen=True)
class Notice:
    """A warning: `code` is for programs, `message` for people."""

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


@dataclass(frozen=True)
class SourceSummary:
    """`skill` is 1 for a source that is always right, and 0 for one that is no better than chance.

    `habit` says how it errs, where a way stands out. `bias` is how much too high its numbers usually are.
    """

    source: ClassValue
    rows: int
    noise_rate: float
    skill: float
    habit: str | None
    bias: float | None


@dataclass(frozen=True)
class Explanation:
    """`similar` has the indexes of a few trusted rows like this one."""

    index: int
    reason: str
    similar: list[int]


@dataclass(frozen=True)
class TagProblem:
    """`problem` is missing or extra."""

    index: int
    tag: ClassValue
    problem: str
    probability: float


@dataclass(frozen=True)
class Embeddings:
    """A model's output. `values` has a row for each image or text, of NaN where an image is skipped.

    `white_levels` are the values that count as white in these images of over 8 bits: of whole numbers, and of floats.
    """

    values: NDArray[np.float32]
    skipped: list[Skipped]
    cached: bool
    model_hash: str
    white_levels: list[float] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Shown):
    """What every kind of label has."""

    score: Annotated[Numbers, About("Ranks all rows, most suspect highest.")]
    probability: Annotated[Numbers | None, About("The chance that the label is wrong, where the method gives one.")]
    doubtful: Annotated[Flags, About("Worth a person's look. It includes every row that the cut takes.")]
    noise_rate: Annotated[float, About("The estimated share of wrong labels.")]
    skipped: Annotated[list[Skipped], About("Rows that were not judged. Their other fields are null.")]
    warnings: Annotated[list[Notice], About("What limits the answer.")]
    sources: Annotated[list[SourceSummary], About("With sources: how well each does, the worst first.")]
    explanations: Annotated[list[Explanation], About("With explain: one for each doubtful row.")]
    cached: Annotated[bool, About("Whether the models' predictions came from the cache.")]
    provenance: Annotated[Provenance, About("What gave the answer.")]
    self_test: Annotated[SelfTest | None, About("Where it was asked for.")]


@dataclass(frozen=True, kw_only=True, repr=False)
class NoiseEstimate(Result):
    suggested: Annotated[Numbers, About("The likely true label; with items, the item's consensus.")]
    lower: Annotated[Numbers, About("The lower end of the forecast's interval.")]
    upper: Annotated[Numbers, About("Its upper end.")]
    noise: Annotated[Numbers, About("The estimated error in the label's units, positive where it is too high.")]
    slip: Annotated[Codes, About("The common slip that fits, such as decimal, which `suggested` then undoes.")]


@dataclass(frozen=True, kw_only=True, repr=False)
class RegressionFilter(NoiseEstimate):
    keep: Annotated[Flags, About("By default, false for the rows that are safe to drop with nobody looking.")]
    keep_ratio: Annotated[float, About("The mean of `keep`.")]

    @property
    def flagged(self) -> Flags:
        return ~self.keep


@dataclass(frozen=True, kw_only=True, repr=False)
class Detection(Result):
    probability: Annotated[Numbers, About("The chance that the label is wrong.")]
    flagged: Annotated[Flags, About("By default, the rows that are safe to act on with nobody looking.")]
    suggested: Annotated[Classes, About("The predicted class, the item's consensus, or a list of tags.")]
    likelihood: Annotated[Numbers, About("The predicted class's probability.")]
    classes: Annotated[list[ClassValue], About("The order of the two matrices' rows.")]
    confusion: Annotated[Counts, About("Flagged rows: given class down, suggested class across.")]
    histogram: Annotated[
        Counts, About("For each given class, 20 likelihood bins over the rows whose prediction and label differ.")
    ]
    conflicts: Annotated[list[list[int]], About("Rows that are copies, or nearly, and whose labels disagree.")]
    tags: Annotated[list[TagProblem], About("For tags: which is missing or extra in each doubtful row.")]
    copies: Annotated[list[list[int]], About("For images, texts and embeddings: all sets of copies and near copies.")]
