"""A request is an operation's options and its data. Its constructor is the signature of that operation's function.

Data is typed `Any` because it is whatever the caller holds. `labelsieve.data` checks it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from .declaration import About
from .options import DetectOptions, EstimateOptions, FilterOptions, Options
from .results import Detection, Embeddings, NoiseEstimate, RegressionFilter, Result

Answer = TypeVar("Answer", bound=Result, covariant=True)

_Cell = float | str | None
_Features = Annotated[
    Any,
    About(
        "Rows of numbers, text, dates and nulls, as lists or as objects; or embeddings.",
        list[list[_Cell] | dict[str, _Cell]],
    ),
]
_Numbers = Annotated[Any, About("A number or an ISO 8601 date for each row; null for none.", list[_Cell])]


@dataclass(frozen=True, kw_only=True)
class Request(Options, Generic[Answer]):
    rpc: ClassVar[str]
    operation: ClassVar[str]
    options_type: ClassVar[type[Options]]

    features: _Features = None
    labels: Any = None
    texts: Annotated[Any, About("A text for each row, alone or beside the others.", list[str | None])] = None
    images: Annotated[Any, About("An image file for each row, alone or beside the others.", list[bytes | None])] = None
    model: Annotated[Any, About("What reads the images or texts: a file in the model folder, without .onnx.", str)] = (
        None
    )
    text_model: Annotated[Any, About("What reads the texts, where `model` reads images.", str)] = None
    embeddings: Annotated[Embeddings | None, About("Instead of images: what a model made of them.")] = None
    text_embeddings: Annotated[Embeddings | None, About("Beside texts: what a model made of them.")] = None
    groups: Annotated[Any, About("A value for each row. Rows of one group stay in one fold.", list[_Cell])] = None
    items: Annotated[Any, About("A value for each row. Rows of one item are labels of one thing.", list[_Cell])] = None
    sources: Annotated[Any, About("For each row, who or what gave its label. Never a feature.", list[_Cell])] = None
    reference: Annotated[Any, About("For each row, whether it is only learnt from, and never flagged.", list[bool])] = (
        None
    )
    explain: Annotated[bool, About("Add a reason, and some trusted rows like it, for each doubtful row.")] = False

    @property
    def result_type(self) -> type[Answer]:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class NumericRequest(Request[Answer], EstimateOptions):
    features: _Features = field(default=None, kw_only=False)
    labels: _Numbers = field(default=None, kw_only=False)
    predictions: Annotated[
        Any,
        About(
            "Instead of features: out-of-sample predictions, one number or one list of K for each row.",
            list[float | list[float]],
        ),
    ] = None
    parameters: Annotated[Mapping[str, float] | None, About("The method's constants, by name.", dict[str, float])] = (
        None
    )


@dataclass(frozen=True, kw_only=True)
class EstimateRequest(NumericRequest[NoiseEstimate]):
    """Estimates the error in each numeric label, from `features`, `texts`, `images`, `items` or `predictions`."""

    rpc = "EstimateNoise"
    operation = "estimate_noise"
    options_type = EstimateOptions
    result_type = NoiseEstimate


@dataclass(frozen=True, kw_only=True)
class FilterRequest(NumericRequest[RegressionFilter], FilterOptions):
    """Estimates the error in each numeric label, and says which rows to keep."""

    rpc = "FilterRegression"
    operation = "filter_regression"
    options_type = FilterOptions
    result_type = RegressionFilter


@dataclass(frozen=True, kw_only=True)
class DetectRequest(Request[Detection], DetectOptions):
    """Finds wrong classes or tags, from `features`, `texts`, `images`, `items` or your own `probabilities`."""

    rpc = "DetectLabelNoise"
    operation = "detect_label_noise"
    options_type = DetectOptions
    result_type = Detection

    labels: Annotated[
        Any,
        About(
            "For each row a class name or an integer, or a list of tags; null for none.",
            list[str | int | list[str | int] | None],
        ),
    ] = field(default=None, kw_only=False)
    probabilities: Annotated[
        Any, About("Instead of features: out-of-sample class probabilities for each row.", list[list[float]])
    ] = None
    classes: Annotated[Any, About("The class of each probability column.", list[str | int])] = None
    confirmed: Annotated[
        Any, About("For each row, whether a person has checked its label. Those are always learnt from.", list[bool])
    ] = None


REQUESTS: tuple[type[Request[Result]], ...] = (EstimateRequest, FilterRequest, DetectRequest)
