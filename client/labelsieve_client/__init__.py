"""The gRPC client of labelsieve. It needs only grpcio, protobuf and numpy."""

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
from labelsieve_client.results import Detection, NoiseEstimate, RegressionFilter

__all__ = [
    "AsyncClient",
    "Client",
    "DeadlineExceededError",
    "Detection",
    "InvalidInputError",
    "LabelSieveError",
    "ModelNotFoundError",
    "NoiseEstimate",
    "RegressionFilter",
    "ResourceExhaustedError",
    "UnauthenticatedError",
    "UnavailableError",
]
