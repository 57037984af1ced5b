"""What a method for numeric labels is given, and what it answers."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.cache import KeyPart
from labelsieve.decide.judgement import Judgement
from labelsieve.errors import InputError
from labelsieve.learning.features import Referenced
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.store import Cache


@dataclass(frozen=True)
class Rows:
    """The rows that have a label. `evidence` is their features, or the caller's predictions (rows by K).

    With `is_time`, the labels are dates or durations, in seconds. With `referenced`, `auto` learns from
    the reference alone.
    """

    labels: Floats
    evidence: FeatureMatrix | Floats
    groups: Indexes | None
    seed: int
    is_time: bool = False
    referenced: Referenced | None = None

    def require(self, minimum: int) -> None:
        if len(self.labels) < minimum:
            raise InputError(f"labels has {len(self.labels)} rows with a number; at least {minimum} are needed.")

    def inputs_of(self, step: str) -> tuple[KeyPart, ...]:
        """For the cache key of a step that depends on these rows alone."""
        evidence = self.evidence.identity if isinstance(self.evidence, FeatureMatrix) else (self.evidence,)
        return step, self.labels, *evidence, self.groups, int(self.seed), self.is_time


@dataclass(frozen=True, kw_only=True)
class NumericJudgement(Judgement):
    suggested: Floats
    lower: Floats
    upper: Floats
    noise: Floats
    slip: Array | None = None
    # Where it differs from `suggested`: what the models expect, with no slip undone.
    forecast: Floats | None = None

    @property
    def slips(self) -> Array:
        return np.full(len(self.score), None) if self.slip is None else self.slip


class Method(Protocol):
    """A frozen dataclass whose fields are the method's parameters."""

    estimates_noise: ClassVar[bool]

    def judge(self, rows: Rows, cache: Cache) -> NumericJudgement: ...


def check_parameter(name: str, is_usable: bool, remedy: str) -> None:
    if not is_usable:
        raise InputError(f"parameters.{name} is not usable; send {remedy}.")
