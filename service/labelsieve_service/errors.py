"""Failures that only a service has. Each transport maps them to its own status codes."""

from labelsieve.errors import LabelSieveError


class ModelNotFoundError(LabelSieveError):
    pass


class UnauthenticatedError(LabelSieveError):
    pass


class BusyError(LabelSieveError):
    @classmethod
    def for_memory(cls) -> "BusyError":
        return cls("The service's memory is taken up by other requests; try again shortly.")


class TooSlowError(LabelSieveError):
    def __init__(self, message: str = "The request came too slowly; send it again, or less at a time.") -> None:
        super().__init__(message)


class StoppingError(LabelSieveError):
    def __init__(self, message: str = "The service is stopping; use another replica.") -> None:
        super().__init__(message)


class StartError(LabelSieveError):
    pass


class FaultError(LabelSieveError):
    """The service's own fault. `cause` is for the log alone."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return "The service failed on this request; its log has the cause, under the request's id."
