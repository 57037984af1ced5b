"""What a method for numeric labels is given, and what it answers."""

from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.cache import Cache, key_of
from labelsieve.errors import InputError
from labelsieve.inputs.table import Table
from labelsieve.results import Notice


@dataclass(frozen=True)
class Rows:
    """The rows that have a label. `evidence` is their features, or the caller's predictions (rows by K).

    With `is_time`, the labels are dates or durations, in seconds.
    """

    labels: Floats
    evidence: Table | Floats
    groups: Indexes | None
    seed: int
    is_time: bool = False

    def require(self, minimum: int) -> None:
        if len(self.labels) < minimum:
            raise InputError(f"labels has {len(self.labels)} rows with a number; at least {minimum} are needed.")

    def key(self, step: str) -> str:
        """Names the result of a step that depends on these rows alone."""
        evidence = self.evidence
        parts: tuple[Array | str, ...] = (
            (evidence.values, evidence.is_category, repr(list(evidence.times)), *evidence.times.values())
            if isinstance(evidence, Table)
            else (evidence,)
        )
        return key_of(step, self.labels, *parts, self.groups, int(self.seed), self.is_time)


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """`drop` is the method's own cut. A `score` of zero means that nothing speaks against the label."""

    suggested: Floats
    lower: Floats
    upper: Floats
    noise: Floats
    score: Floats
    drop: Mask
    noise_rate: float
    probability: Floats | None = None
    doubtful: Mask | None = None
    slip: Array | None = None
    warnings: list[Notice] = field(default_factory=list)
    cached: bool = False


class Method(Protocol):
    """A frozen dataclass whose fields are the method's parameters."""

    estimates_noise: ClassVar[bool]

    def judge(self, rows: Rows, cache: Cache) -> Judgement: ...


def check_parameter(name: str, is_usable: bool, remedy: str) -> None:
    if not is_usable:
        raise InputError(f"parameters.{name} is not usable; send {remedy}.")
