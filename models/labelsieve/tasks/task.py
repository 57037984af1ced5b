"""What the pipeline asks of a kind of label."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

from labelsieve.api.requests import Answer, Request
from labelsieve.api.results import Result, SourceSummary
from labelsieve.arrays import Array, Mask
from labelsieve.context import Context
from labelsieve.data.dataset import Dataset, Labels
from labelsieve.data.keys import Keys
from labelsieve.decide.cuts import Cut
from labelsieve.decide.judgement import Judgement
from labelsieve.decide.self_test import Planting
from labelsieve.limits import Limits

Asked = TypeVar("Asked", bound=Request[Result])
Judged = TypeVar("Judged", bound=Judgement)


class Task(ABC, Generic[Asked, Labels, Judged, Answer]):
    # The request's field, if any, for predictions that the caller has made.
    own_predictions: ClassVar[str | None] = None
    # A task may skip further rows. `labels` has those that are left, in the form that `judge` takes.
    dataset: Dataset[Labels]
    labels: Array

    @staticmethod
    @abstractmethod
    def read_labels(request: Asked, limits: Limits) -> Labels:
        """This comes before any slow work, so it also refuses the options that the task cannot use."""

    @abstractmethod
    def __init__(self, request: Asked, dataset: Dataset[Labels], context: Context) -> None: ...

    @abstractmethod
    def judge(self, labels: Array) -> Judged:
        """Of the given labels or, in a self-test, of a copy with errors planted."""

    @abstractmethod
    def planting(self, judgement: Judged) -> Planting: ...

    @abstractmethod
    def sources(self, judgement: Judged, sources: Keys) -> list[SourceSummary]:
        """In any order."""

    @abstractmethod
    def method(self, cut: Cut) -> str:
        """Its name in the provenance."""

    @abstractmethod
    def result(self, shared: Result, judgement: Judged, flagged: Mask) -> Answer:
        """`shared` with this kind's own fields."""
