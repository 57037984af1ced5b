"""The three operations. Each answer depends on its request alone, so any replica can give it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import labelsieve
from labelsieve import Detection, NoiseEstimate, RegressionFilter
from labelsieve.cache import Cache
from labelsieve.images.embedding import Embeddings
from labelsieve.regression.methods import DEFAULT_METHOD
from labelsieve_service.model_folder import ModelFolder


@dataclass(frozen=True, kw_only=True)
class EstimateRequest:
    """Per-row fields are lists or arrays as they arrived; the library checks them."""

    labels: Any = None
    features: Any = None
    predictions: Any = None
    groups: Any = None
    method: str = DEFAULT_METHOD
    seed: int = 0
    parameters: Mapping[str, float] | None = None
    self_test: bool = False


@dataclass(frozen=True, kw_only=True)
class FilterRequest(EstimateRequest):
    false_discovery_rate: float | None = None
    top_k: int | None = None


@dataclass(frozen=True, kw_only=True)
class DetectRequest:
    labels: Any = None
    images: Sequence[bytes] | None = None  # never paths: a caller must not reach the service's files
    model: str | None = None
    probabilities: Any = None
    classes: Any = None
    features: Any = None
    groups: Any = None
    is_part: bool = False
    threshold: float | None = None
    false_discovery_rate: float | None = None
    top_k: int | None = None
    self_test: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Core:
    cache: Cache
    models: ModelFolder
    # Is told an operation's name, how many rows it judged, and how many of them it flagged.
    count: Callable[[str, int, int], None]

    def estimate_noise(self, request: EstimateRequest) -> NoiseEstimate:
        return labelsieve.estimate_noise(**vars(request), cache=self.cache)

    def filter_regression(self, request: FilterRequest) -> RegressionFilter:
        result = labelsieve.filter_regression(**vars(request), cache=self.cache)
        self.count("filter_regression", len(result.keep) - len(result.skipped), int((~result.keep).sum()))
        return result

    def detect_label_noise(self, request: DetectRequest) -> Detection | Embeddings:
        model = None if request.model is None else self.models.load(request.model)
        fields: dict[str, Any] = vars(request) | {"model": model}
        if fields.pop("is_part") and model is not None and model.is_backbone:
            return labelsieve.embed_images(request.images, model, cache=self.cache)
        result = labelsieve.detect_label_noise(**fields, cache=self.cache)
        self.count("detect_label_noise", len(result.flagged) - len(result.skipped), int(result.flagged.sum()))
        return result
