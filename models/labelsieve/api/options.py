"""Each operation's options: the part of a request that is not data."""

from dataclasses import dataclass
from typing import Annotated, Literal

from .declaration import About

DEFAULT_METHOD = "auto"
AskedKind = Literal["auto", "numbers", "classes"]


@dataclass(frozen=True, kw_only=True)
class Options:
    self_test: Annotated[bool, About("Also plant errors in a copy of the labels, and report which are caught.")] = False
    seed: Annotated[int, About("The same input and seed give the same answer.")] = 0


@dataclass(frozen=True, kw_only=True)
class CutOptions(Options):
    false_discovery_rate: Annotated[
        float | None, About("In place of the automatic cut: the share of right labels among the flagged to stay under.")
    ] = None
    top_k: Annotated[
        int | None,
        About("In place of the automatic cut: flag the k highest scores or, for classes, differing likelihoods."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class EstimateOptions(Options):
    method: Annotated[str, About("auto, ldnf or cdf. To filter, also reg_enn or disc_enn.")] = DEFAULT_METHOD


@dataclass(frozen=True, kw_only=True)
class FilterOptions(EstimateOptions, CutOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class DetectOptions(CutOptions):
    threshold: Annotated[
        float | None, About("In place of the automatic cut: flag differing predictions whose likelihood reaches this.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class CheckOptions(FilterOptions, DetectOptions):
    kind: Annotated[AskedKind, About("What the labels are. By default it is found out.")] = "auto"
