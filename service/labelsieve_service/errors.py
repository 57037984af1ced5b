"""Failures that only a service has. Each transport maps them to its own status codes."""

from labelsieve.errors import LabelSieveError

UNEXPECTED = "The service failed on this request; its log has the cause."


class ModelNotFoundError(LabelSieveError):
    pass


class BusyError(LabelSieveError):
    pass


class TooLargeError(LabelSieveError):
    pass


class StartError(LabelSieveError):
    pass
