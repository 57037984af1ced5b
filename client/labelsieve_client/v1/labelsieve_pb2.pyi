from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DataType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DATA_TYPE_UNSPECIFIED: _ClassVar[DataType]
    DATA_TYPE_FLOAT64: _ClassVar[DataType]
    DATA_TYPE_FLOAT32: _ClassVar[DataType]
    DATA_TYPE_INT64: _ClassVar[DataType]
    DATA_TYPE_INT32: _ClassVar[DataType]
    DATA_TYPE_TIMESTAMP: _ClassVar[DataType]
    DATA_TYPE_DURATION: _ClassVar[DataType]
DATA_TYPE_UNSPECIFIED: DataType
DATA_TYPE_FLOAT64: DataType
DATA_TYPE_FLOAT32: DataType
DATA_TYPE_INT64: DataType
DATA_TYPE_INT32: DataType
DATA_TYPE_TIMESTAMP: DataType
DATA_TYPE_DURATION: DataType

class Update(_message.Message):
    __slots__ = ("progress", "estimate_noise", "filter_regression", "detect_label_noise")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_NOISE_FIELD_NUMBER: _ClassVar[int]
    FILTER_REGRESSION_FIELD_NUMBER: _ClassVar[int]
    DETECT_LABEL_NOISE_FIELD_NUMBER: _ClassVar[int]
    progress: Progress
    estimate_noise: EstimateNoiseResponse
    filter_regression: FilterRegressionResponse
    detect_label_noise: DetectLabelNoiseResponse
    def __init__(self, progress: _Optional[_Union[Progress, _Mapping]] = ..., estimate_noise: _Optional[_Union[EstimateNoiseResponse, _Mapping]] = ..., filter_regression: _Optional[_Union[FilterRegressionResponse, _Mapping]] = ..., detect_label_noise: _Optional[_Union[DetectLabelNoiseResponse, _Mapping]] = ...) -> None: ...

class Progress(_message.Message):
    __slots__ = ("stage", "share")
    STAGE_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    stage: str
    share: float
    def __init__(self, stage: _Optional[str] = ..., share: _Optional[float] = ...) -> None: ...

class PackedArray(_message.Message):
    __slots__ = ("type", "shape", "data", "dictionary", "names")
    TYPE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    type: DataType
    shape: _containers.RepeatedScalarFieldContainer[int]
    data: bytes
    dictionary: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, type: _Optional[_Union[DataType, str]] = ..., shape: _Optional[_Iterable[int]] = ..., data: _Optional[bytes] = ..., dictionary: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., names: _Optional[_Iterable[str]] = ...) -> None: ...

class Embeddings(_message.Message):
    __slots__ = ("values", "skipped", "cached", "model_hash", "white_levels")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    CACHED_FIELD_NUMBER: _ClassVar[int]
    MODEL_HASH_FIELD_NUMBER: _ClassVar[int]
    WHITE_LEVELS_FIELD_NUMBER: _ClassVar[int]
    values: PackedArray
    skipped: _containers.RepeatedCompositeFieldContainer[Skipped]
    cached: bool
    model_hash: str
    white_levels: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, values: _Optional[_Union[PackedArray, _Mapping]] = ..., skipped: _Optional[_Iterable[_Union[Skipped, _Mapping]]] = ..., cached: _Optional[bool] = ..., model_hash: _Optional[str] = ..., white_levels: _Optional[_Iterable[float]] = ...) -> None: ...

class EstimateNoiseRequest(_message.Message):
    __slots__ = ("labels", "packed_labels", "features", "packed_features", "predictions", "packed_predictions", "groups", "packed_groups", "method", "seed", "parameters", "self_test", "images", "model", "embeddings", "texts", "text_model", "text_embeddings", "items", "packed_items", "sources", "packed_sources", "reference", "packed_reference", "explain")
    class ParametersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    LABELS_FIELD_NUMBER: _ClassVar[int]
    PACKED_LABELS_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    PACKED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    PREDICTIONS_FIELD_NUMBER: _ClassVar[int]
    PACKED_PREDICTIONS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    PACKED_GROUPS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    SELF_TEST_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    TEXT_MODEL_FIELD_NUMBER: _ClassVar[int]
    TEXT_EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    PACKED_ITEMS_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    PACKED_SOURCES_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    PACKED_REFERENCE_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    labels: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_labels: PackedArray
    features: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_features: _containers.RepeatedCompositeFieldContainer[PackedArray]
    predictions: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_predictions: PackedArray
    groups: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_groups: PackedArray
    method: str
    seed: int
    parameters: _containers.ScalarMap[str, float]
    self_test: bool
    images: _containers.RepeatedScalarFieldContainer[bytes]
    model: str
    embeddings: Embeddings
    texts: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    text_model: str
    text_embeddings: Embeddings
    items: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_items: PackedArray
    sources: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_sources: PackedArray
    reference: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_reference: PackedArray
    explain: bool
    def __init__(self, labels: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_labels: _Optional[_Union[PackedArray, _Mapping]] = ..., features: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_features: _Optional[_Iterable[_Union[PackedArray, _Mapping]]] = ..., predictions: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_predictions: _Optional[_Union[PackedArray, _Mapping]] = ..., groups: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_groups: _Optional[_Union[PackedArray, _Mapping]] = ..., method: _Optional[str] = ..., seed: _Optional[int] = ..., parameters: _Optional[_Mapping[str, float]] = ..., self_test: _Optional[bool] = ..., images: _Optional[_Iterable[bytes]] = ..., model: _Optional[str] = ..., embeddings: _Optional[_Union[Embeddings, _Mapping]] = ..., texts: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., text_model: _Optional[str] = ..., text_embeddings: _Optional[_Union[Embeddings, _Mapping]] = ..., items: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_items: _Optional[_Union[PackedArray, _Mapping]] = ..., sources: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_sources: _Optional[_Union[PackedArray, _Mapping]] = ..., reference: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_reference: _Optional[_Union[PackedArray, _Mapping]] = ..., explain: _Optional[bool] = ...) -> None: ...

class FilterRegressionRequest(_message.Message):
    __slots__ = ("labels", "packed_labels", "features", "packed_features", "predictions", "packed_predictions", "groups", "packed_groups", "method", "seed", "parameters", "self_test", "top_k", "false_discovery_rate", "images", "model", "embeddings", "texts", "text_model", "text_embeddings", "items", "packed_items", "sources", "packed_sources", "reference", "packed_reference", "explain")
    class ParametersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    LABELS_FIELD_NUMBER: _ClassVar[int]
    PACKED_LABELS_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    PACKED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    PREDICTIONS_FIELD_NUMBER: _ClassVar[int]
    PACKED_PREDICTIONS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    PACKED_GROUPS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    SELF_TEST_FIELD_NUMBER: _ClassVar[int]
    TOP_K_FIELD_NUMBER: _ClassVar[int]
    FALSE_DISCOVERY_RATE_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    TEXT_MODEL_FIELD_NUMBER: _ClassVar[int]
    TEXT_EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    PACKED_ITEMS_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    PACKED_SOURCES_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    PACKED_REFERENCE_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    labels: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_labels: PackedArray
    features: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_features: _containers.RepeatedCompositeFieldContainer[PackedArray]
    predictions: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_predictions: PackedArray
    groups: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_groups: PackedArray
    method: str
    seed: int
    parameters: _containers.ScalarMap[str, float]
    self_test: bool
    top_k: int
    false_discovery_rate: float
    images: _containers.RepeatedScalarFieldContainer[bytes]
    model: str
    embeddings: Embeddings
    texts: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    text_model: str
    text_embeddings: Embeddings
    items: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_items: PackedArray
    sources: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_sources: PackedArray
    reference: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_reference: PackedArray
    explain: bool
    def __init__(self, labels: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_labels: _Optional[_Union[PackedArray, _Mapping]] = ..., features: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_features: _Optional[_Iterable[_Union[PackedArray, _Mapping]]] = ..., predictions: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_predictions: _Optional[_Union[PackedArray, _Mapping]] = ..., groups: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_groups: _Optional[_Union[PackedArray, _Mapping]] = ..., method: _Optional[str] = ..., seed: _Optional[int] = ..., parameters: _Optional[_Mapping[str, float]] = ..., self_test: _Optional[bool] = ..., top_k: _Optional[int] = ..., false_discovery_rate: _Optional[float] = ..., images: _Optional[_Iterable[bytes]] = ..., model: _Optional[str] = ..., embeddings: _Optional[_Union[Embeddings, _Mapping]] = ..., texts: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., text_model: _Optional[str] = ..., text_embeddings: _Optional[_Union[Embeddings, _Mapping]] = ..., items: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_items: _Optional[_Union[PackedArray, _Mapping]] = ..., sources: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_sources: _Optional[_Union[PackedArray, _Mapping]] = ..., reference: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_reference: _Optional[_Union[PackedArray, _Mapping]] = ..., explain: _Optional[bool] = ...) -> None: ...

class DetectLabelNoiseRequest(_message.Message):
    __slots__ = ("labels", "packed_labels", "images", "model", "probabilities", "packed_probabilities", "classes", "threshold", "top_k", "seed", "features", "packed_features", "groups", "packed_groups", "is_part", "false_discovery_rate", "self_test", "embeddings", "confirmed", "packed_confirmed", "white_levels", "texts", "text_model", "text_embeddings", "items", "packed_items", "sources", "packed_sources", "reference", "packed_reference", "explain")
    LABELS_FIELD_NUMBER: _ClassVar[int]
    PACKED_LABELS_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    PACKED_PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    TOP_K_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    PACKED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    PACKED_GROUPS_FIELD_NUMBER: _ClassVar[int]
    IS_PART_FIELD_NUMBER: _ClassVar[int]
    FALSE_DISCOVERY_RATE_FIELD_NUMBER: _ClassVar[int]
    SELF_TEST_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    CONFIRMED_FIELD_NUMBER: _ClassVar[int]
    PACKED_CONFIRMED_FIELD_NUMBER: _ClassVar[int]
    WHITE_LEVELS_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    TEXT_MODEL_FIELD_NUMBER: _ClassVar[int]
    TEXT_EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    PACKED_ITEMS_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    PACKED_SOURCES_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    PACKED_REFERENCE_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    labels: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_labels: PackedArray
    images: _containers.RepeatedScalarFieldContainer[bytes]
    model: str
    probabilities: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_probabilities: PackedArray
    classes: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    threshold: float
    top_k: int
    seed: int
    features: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_features: _containers.RepeatedCompositeFieldContainer[PackedArray]
    groups: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_groups: PackedArray
    is_part: bool
    false_discovery_rate: float
    self_test: bool
    embeddings: Embeddings
    confirmed: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_confirmed: PackedArray
    white_levels: _containers.RepeatedScalarFieldContainer[float]
    texts: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    text_model: str
    text_embeddings: Embeddings
    items: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_items: PackedArray
    sources: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_sources: PackedArray
    reference: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    packed_reference: PackedArray
    explain: bool
    def __init__(self, labels: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_labels: _Optional[_Union[PackedArray, _Mapping]] = ..., images: _Optional[_Iterable[bytes]] = ..., model: _Optional[str] = ..., probabilities: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_probabilities: _Optional[_Union[PackedArray, _Mapping]] = ..., classes: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., threshold: _Optional[float] = ..., top_k: _Optional[int] = ..., seed: _Optional[int] = ..., features: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_features: _Optional[_Iterable[_Union[PackedArray, _Mapping]]] = ..., groups: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_groups: _Optional[_Union[PackedArray, _Mapping]] = ..., is_part: _Optional[bool] = ..., false_discovery_rate: _Optional[float] = ..., self_test: _Optional[bool] = ..., embeddings: _Optional[_Union[Embeddings, _Mapping]] = ..., confirmed: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_confirmed: _Optional[_Union[PackedArray, _Mapping]] = ..., white_levels: _Optional[_Iterable[float]] = ..., texts: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., text_model: _Optional[str] = ..., text_embeddings: _Optional[_Union[Embeddings, _Mapping]] = ..., items: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_items: _Optional[_Union[PackedArray, _Mapping]] = ..., sources: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_sources: _Optional[_Union[PackedArray, _Mapping]] = ..., reference: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., packed_reference: _Optional[_Union[PackedArray, _Mapping]] = ..., explain: _Optional[bool] = ...) -> None: ...

class Skipped(_message.Message):
    __slots__ = ("index", "reason")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    index: int
    reason: str
    def __init__(self, index: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class Warning(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class Provenance(_message.Message):
    __slots__ = ("version", "method", "seed", "model_hash")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    MODEL_HASH_FIELD_NUMBER: _ClassVar[int]
    version: str
    method: str
    seed: int
    model_hash: str
    def __init__(self, version: _Optional[str] = ..., method: _Optional[str] = ..., seed: _Optional[int] = ..., model_hash: _Optional[str] = ...) -> None: ...

class PlantedErrors(_message.Message):
    __slots__ = ("size", "planted", "caught")
    SIZE_FIELD_NUMBER: _ClassVar[int]
    PLANTED_FIELD_NUMBER: _ClassVar[int]
    CAUGHT_FIELD_NUMBER: _ClassVar[int]
    size: float
    planted: int
    caught: int
    def __init__(self, size: _Optional[float] = ..., planted: _Optional[int] = ..., caught: _Optional[int] = ...) -> None: ...

class SelfTest(_message.Message):
    __slots__ = ("detectable_error", "levels")
    DETECTABLE_ERROR_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    detectable_error: float
    levels: _containers.RepeatedCompositeFieldContainer[PlantedErrors]
    def __init__(self, detectable_error: _Optional[float] = ..., levels: _Optional[_Iterable[_Union[PlantedErrors, _Mapping]]] = ...) -> None: ...

class SourceSummary(_message.Message):
    __slots__ = ("source", "rows", "noise_rate", "skill", "habit", "bias")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    NOISE_RATE_FIELD_NUMBER: _ClassVar[int]
    SKILL_FIELD_NUMBER: _ClassVar[int]
    HABIT_FIELD_NUMBER: _ClassVar[int]
    BIAS_FIELD_NUMBER: _ClassVar[int]
    source: _struct_pb2.Value
    rows: int
    noise_rate: float
    skill: float
    habit: str
    bias: float
    def __init__(self, source: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., rows: _Optional[int] = ..., noise_rate: _Optional[float] = ..., skill: _Optional[float] = ..., habit: _Optional[str] = ..., bias: _Optional[float] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("index", "reason", "similar")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SIMILAR_FIELD_NUMBER: _ClassVar[int]
    index: int
    reason: str
    similar: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, index: _Optional[int] = ..., reason: _Optional[str] = ..., similar: _Optional[_Iterable[int]] = ...) -> None: ...

class EstimateNoiseResponse(_message.Message):
    __slots__ = ("suggested", "lower", "upper", "noise", "score", "probability", "noise_rate", "skipped", "warnings", "cached", "provenance", "self_test", "doubtful", "slip", "sources", "explanations")
    SUGGESTED_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    NOISE_RATE_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    CACHED_FIELD_NUMBER: _ClassVar[int]
    PROVENANCE_FIELD_NUMBER: _ClassVar[int]
    SELF_TEST_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_FIELD_NUMBER: _ClassVar[int]
    SLIP_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    EXPLANATIONS_FIELD_NUMBER: _ClassVar[int]
    suggested: _containers.RepeatedScalarFieldContainer[float]
    lower: _containers.RepeatedScalarFieldContainer[float]
    upper: _containers.RepeatedScalarFieldContainer[float]
    noise: _containers.RepeatedScalarFieldContainer[float]
    score: _containers.RepeatedScalarFieldContainer[float]
    probability: _containers.RepeatedScalarFieldContainer[float]
    noise_rate: float
    skipped: _containers.RepeatedCompositeFieldContainer[Skipped]
    warnings: _containers.RepeatedCompositeFieldContainer[Warning]
    cached: bool
    provenance: Provenance
    self_test: SelfTest
    doubtful: _containers.RepeatedScalarFieldContainer[bool]
    slip: _containers.RepeatedScalarFieldContainer[str]
    sources: _containers.RepeatedCompositeFieldContainer[SourceSummary]
    explanations: _containers.RepeatedCompositeFieldContainer[Explanation]
    def __init__(self, suggested: _Optional[_Iterable[float]] = ..., lower: _Optional[_Iterable[float]] = ..., upper: _Optional[_Iterable[float]] = ..., noise: _Optional[_Iterable[float]] = ..., score: _Optional[_Iterable[float]] = ..., probability: _Optional[_Iterable[float]] = ..., noise_rate: _Optional[float] = ..., skipped: _Optional[_Iterable[_Union[Skipped, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Warning, _Mapping]]] = ..., cached: _Optional[bool] = ..., provenance: _Optional[_Union[Provenance, _Mapping]] = ..., self_test: _Optional[_Union[SelfTest, _Mapping]] = ..., doubtful: _Optional[_Iterable[bool]] = ..., slip: _Optional[_Iterable[str]] = ..., sources: _Optional[_Iterable[_Union[SourceSummary, _Mapping]]] = ..., explanations: _Optional[_Iterable[_Union[Explanation, _Mapping]]] = ...) -> None: ...

class FilterRegressionResponse(_message.Message):
    __slots__ = ("suggested", "lower", "upper", "noise", "score", "probability", "noise_rate", "skipped", "warnings", "cached", "provenance", "self_test", "keep", "keep_ratio", "doubtful", "slip", "sources", "explanations")
    SUGGESTED_FIELD_NUMBER: _ClassVar[int]
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    NOISE_RATE_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    CACHED_FIELD_NUMBER: _ClassVar[int]
    PROVENANCE_FIELD_NUMBER: _ClassVar[int]
    SELF_TEST_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    KEEP_RATIO_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_FIELD_NUMBER: _ClassVar[int]
    SLIP_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    EXPLANATIONS_FIELD_NUMBER: _ClassVar[int]
    suggested: _containers.RepeatedScalarFieldContainer[float]
    lower: _containers.RepeatedScalarFieldContainer[float]
    upper: _containers.RepeatedScalarFieldContainer[float]
    noise: _containers.RepeatedScalarFieldContainer[float]
    score: _containers.RepeatedScalarFieldContainer[float]
    probability: _containers.RepeatedScalarFieldContainer[float]
    noise_rate: float
    skipped: _containers.RepeatedCompositeFieldContainer[Skipped]
    warnings: _containers.RepeatedCompositeFieldContainer[Warning]
    cached: bool
    provenance: Provenance
    self_test: SelfTest
    keep: _containers.RepeatedScalarFieldContainer[bool]
    keep_ratio: float
    doubtful: _containers.RepeatedScalarFieldContainer[bool]
    slip: _containers.RepeatedScalarFieldContainer[str]
    sources: _containers.RepeatedCompositeFieldContainer[SourceSummary]
    explanations: _containers.RepeatedCompositeFieldContainer[Explanation]
    def __init__(self, suggested: _Optional[_Iterable[float]] = ..., lower: _Optional[_Iterable[float]] = ..., upper: _Optional[_Iterable[float]] = ..., noise: _Optional[_Iterable[float]] = ..., score: _Optional[_Iterable[float]] = ..., probability: _Optional[_Iterable[float]] = ..., noise_rate: _Optional[float] = ..., skipped: _Optional[_Iterable[_Union[Skipped, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Warning, _Mapping]]] = ..., cached: _Optional[bool] = ..., provenance: _Optional[_Union[Provenance, _Mapping]] = ..., self_test: _Optional[_Union[SelfTest, _Mapping]] = ..., keep: _Optional[_Iterable[bool]] = ..., keep_ratio: _Optional[float] = ..., doubtful: _Optional[_Iterable[bool]] = ..., slip: _Optional[_Iterable[str]] = ..., sources: _Optional[_Iterable[_Union[SourceSummary, _Mapping]]] = ..., explanations: _Optional[_Iterable[_Union[Explanation, _Mapping]]] = ...) -> None: ...

class Counts(_message.Message):
    __slots__ = ("counts",)
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    counts: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, counts: _Optional[_Iterable[int]] = ...) -> None: ...

class Conflict(_message.Message):
    __slots__ = ("indexes",)
    INDEXES_FIELD_NUMBER: _ClassVar[int]
    indexes: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, indexes: _Optional[_Iterable[int]] = ...) -> None: ...

class TagProblem(_message.Message):
    __slots__ = ("index", "tag", "problem", "probability")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    index: int
    tag: _struct_pb2.Value
    problem: str
    probability: float
    def __init__(self, index: _Optional[int] = ..., tag: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., problem: _Optional[str] = ..., probability: _Optional[float] = ...) -> None: ...

class DetectLabelNoiseResponse(_message.Message):
    __slots__ = ("flagged", "score", "suggested", "likelihood", "classes", "confusion", "histogram", "noise_rate", "skipped", "warnings", "cached", "provenance", "conflicts", "embeddings", "probability", "doubtful", "self_test", "copies", "white_levels", "suggested_tags", "tags", "sources", "explanations")
    FLAGGED_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SUGGESTED_FIELD_NUMBER: _ClassVar[int]
    LIKELIHOOD_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    CONFUSION_FIELD_NUMBER: _ClassVar[int]
    HISTOGRAM_FIELD_NUMBER: _ClassVar[int]
    NOISE_RATE_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    CACHED_FIELD_NUMBER: _ClassVar[int]
    PROVENANCE_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_FIELD_NUMBER: _ClassVar[int]
    SELF_TEST_FIELD_NUMBER: _ClassVar[int]
    COPIES_FIELD_NUMBER: _ClassVar[int]
    WHITE_LEVELS_FIELD_NUMBER: _ClassVar[int]
    SUGGESTED_TAGS_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    EXPLANATIONS_FIELD_NUMBER: _ClassVar[int]
    flagged: _containers.RepeatedScalarFieldContainer[bool]
    score: _containers.RepeatedScalarFieldContainer[float]
    suggested: _containers.RepeatedScalarFieldContainer[str]
    likelihood: _containers.RepeatedScalarFieldContainer[float]
    classes: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    confusion: _containers.RepeatedCompositeFieldContainer[Counts]
    histogram: _containers.RepeatedCompositeFieldContainer[Counts]
    noise_rate: float
    skipped: _containers.RepeatedCompositeFieldContainer[Skipped]
    warnings: _containers.RepeatedCompositeFieldContainer[Warning]
    cached: bool
    provenance: Provenance
    conflicts: _containers.RepeatedCompositeFieldContainer[Conflict]
    embeddings: PackedArray
    probability: _containers.RepeatedScalarFieldContainer[float]
    doubtful: _containers.RepeatedScalarFieldContainer[bool]
    self_test: SelfTest
    copies: _containers.RepeatedCompositeFieldContainer[Conflict]
    white_levels: _containers.RepeatedScalarFieldContainer[float]
    suggested_tags: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    tags: _containers.RepeatedCompositeFieldContainer[TagProblem]
    sources: _containers.RepeatedCompositeFieldContainer[SourceSummary]
    explanations: _containers.RepeatedCompositeFieldContainer[Explanation]
    def __init__(self, flagged: _Optional[_Iterable[bool]] = ..., score: _Optional[_Iterable[float]] = ..., suggested: _Optional[_Iterable[str]] = ..., likelihood: _Optional[_Iterable[float]] = ..., classes: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., confusion: _Optional[_Iterable[_Union[Counts, _Mapping]]] = ..., histogram: _Optional[_Iterable[_Union[Counts, _Mapping]]] = ..., noise_rate: _Optional[float] = ..., skipped: _Optional[_Iterable[_Union[Skipped, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Warning, _Mapping]]] = ..., cached: _Optional[bool] = ..., provenance: _Optional[_Union[Provenance, _Mapping]] = ..., conflicts: _Optional[_Iterable[_Union[Conflict, _Mapping]]] = ..., embeddings: _Optional[_Union[PackedArray, _Mapping]] = ..., probability: _Optional[_Iterable[float]] = ..., doubtful: _Optional[_Iterable[bool]] = ..., self_test: _Optional[_Union[SelfTest, _Mapping]] = ..., copies: _Optional[_Iterable[_Union[Conflict, _Mapping]]] = ..., white_levels: _Optional[_Iterable[float]] = ..., suggested_tags: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., tags: _Optional[_Iterable[_Union[TagProblem, _Mapping]]] = ..., sources: _Optional[_Iterable[_Union[SourceSummary, _Mapping]]] = ..., explanations: _Optional[_Iterable[_Union[Explanation, _Mapping]]] = ...) -> None: ...
