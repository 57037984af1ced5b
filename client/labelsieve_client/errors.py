"""What a failed call raises."""

import grpc


class LabelSieveError(Exception):
    """The base of every error of a call. `code` is the gRPC status."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.INVALID_ARGUMENT) -> None:
        super().__init__(message)
        self.code = code


class InvalidInputError(LabelSieveError, ValueError):
    """The data or an option was refused. The message names the field, the row and the remedy."""


class UnauthenticatedError(LabelSieveError):
    """The service needs an API key, and got none or a wrong one."""


class ModelNotFoundError(LabelSieveError):
    """The service has no model of that name."""


class ResourceExhaustedError(LabelSieveError):
    """The request is larger than the service takes, or its queue stayed full through the retries."""


class UnavailableError(LabelSieveError, ConnectionError):
    """The service could not be reached, retries included."""


class DeadlineExceededError(LabelSieveError, TimeoutError):
    """The answer did not come within the timeout."""


def error_for(failure: grpc.RpcError, target: str) -> LabelSieveError:
    code, details = failure.code(), failure.details() or ""
    match code:
        case grpc.StatusCode.INVALID_ARGUMENT:
            return InvalidInputError(details, code)
        case grpc.StatusCode.UNAUTHENTICATED:
            return UnauthenticatedError(f"{target} needs an API key; set LABELSIEVE_API_KEY to one that it has.", code)
        case grpc.StatusCode.NOT_FOUND:
            return ModelNotFoundError(details, code)
        case grpc.StatusCode.RESOURCE_EXHAUSTED:
            return ResourceExhaustedError(details, code)
        case grpc.StatusCode.UNAVAILABLE:
            remedy = "check its gRPC address, and whether it uses TLS"
            return UnavailableError(f"No service answers at {target}; {remedy} ({details}).", code)
        case grpc.StatusCode.DEADLINE_EXCEEDED:
            return DeadlineExceededError(f"{target} did not answer in time; raise the timeout.", code)
    return LabelSieveError(details, code)
