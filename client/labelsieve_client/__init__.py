"""The gRPC client of labelsieve. It needs only grpcio, protobuf and numpy."""

from labelsieve_client.api.results import Detection, Embeddings, NoiseEstimate, RegressionFilter
from labelsieve_client.client import AsyncClient, Client
from labelsieve_client.errors import (
    DeadlineExceededError,
    InvalidInputError,
    LabelSieveError,
    ModelNotFoundError,
    ResourceExhaustedError,
    UnauthenticatedError,
    UnavailableError,
)

__all__ = [
    "AsyncClient",
    "Client",
    "DeadlineExceededError",
    "Detection",
    "Embeddings",
    "InvalidInputError",
    "LabelSieveError",
    "ModelNotFoundError",
    "NoiseEstimate",
    "RegressionFilter",
    "ResourceExhaustedError",
    "UnauthenticatedError",
    "UnavailableError",
]
