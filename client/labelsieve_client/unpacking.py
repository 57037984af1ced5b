"""Responses as results."""

from typing import Any

import numpy as np

from labelsieve_client.packing import DTYPES, plain
from labelsieve_client.results import (
    ClassValue,
    Detection,
    Embeddings,
    NoiseEstimate,
    Notice,
    PlantedErrors,
    Provenance,
    RegressionFilter,
    SelfTest,
    Skipped,
)
from labelsieve_client.v1 import labelsieve_pb2 as pb


def noise_estimate(response: pb.EstimateNoiseResponse | pb.FilterRegressionResponse) -> NoiseEstimate:
    return NoiseEstimate(
        suggested=np.array(response.suggested),
        lower=np.array(response.lower),
        upper=np.array(response.upper),
        noise=np.array(response.noise),
        score=np.array(response.score),
        probability=np.array(response.probability) if response.probability else None,
        doubtful=np.array(response.doubtful, dtype=bool),
        slip=np.array([code or None for code in response.slip], dtype=object),
        **_common(response),
    )


def regression_filter(response: pb.FilterRegressionResponse) -> RegressionFilter:
    keep = np.array(response.keep, dtype=bool)
    return RegressionFilter(**vars(noise_estimate(response)), keep=keep, keep_ratio=response.keep_ratio)


def detection(response: pb.DetectLabelNoiseResponse) -> Detection:
    classes = [int(value) if isinstance(value, float) else value for value in map(plain, response.classes)]
    by_name = {name_of(value): value for value in classes}
    return Detection(
        flagged=np.array(response.flagged, dtype=bool),
        doubtful=np.array(response.doubtful, dtype=bool),
        probability=np.array(response.probability),
        score=np.array(response.score),
        suggested=np.fromiter(map(by_name.get, response.suggested), object, len(response.suggested)),
        likelihood=np.array(response.likelihood),
        classes=classes,
        confusion=np.array([np.array(row.counts) for row in response.confusion], dtype=np.int64),
        histogram=np.array([np.array(row.counts) for row in response.histogram], dtype=np.int64),
        conflicts=[list(conflict.indexes) for conflict in response.conflicts],
        **_common(response),
    )


def embeddings(response: pb.DetectLabelNoiseResponse) -> Embeddings:
    packed = response.embeddings
    values = np.frombuffer(packed.data, DTYPES[packed.type]).reshape(tuple(packed.shape))
    return Embeddings(values, _common(response)["skipped"], response.cached, response.provenance.model_hash)


def name_of(value: ClassValue) -> str:
    """A class as the text that stands for it in `suggested`."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _self_test(message: pb.SelfTest) -> SelfTest:
    levels = [PlantedErrors(level.size, level.planted, level.caught) for level in message.levels]
    return SelfTest(message.detectable_error if message.HasField("detectable_error") else None, levels)


def _common(
    response: pb.EstimateNoiseResponse | pb.FilterRegressionResponse | pb.DetectLabelNoiseResponse,
) -> dict[str, Any]:
    source = response.provenance
    return {
        "noise_rate": response.noise_rate,
        "skipped": [Skipped(row.index, row.reason) for row in response.skipped],
        "warnings": [Notice(warning.code, warning.message) for warning in response.warnings],
        "cached": response.cached,
        "provenance": Provenance(source.method, source.seed, source.model_hash or None, source.version),
        "self_test": _self_test(response.self_test) if response.HasField("self_test") else None,
    }
