"""What each request leaves behind: a log line under its id, and its metrics."""

import logging
import re
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from labelsieve.errors import LabelSieveError
from labelsieve_service.errors import FaultError
from labelsieve_service.operating import logs, metrics

ID_HEADER = "x-request-id"
_USABLE_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)

logger = logging.getLogger(__name__)


@dataclass
class Observed:
    """The transport sets `status`, in its own terms. The first value stands where the caller has left."""

    id: str
    status: str


@contextmanager
def observed(transport: str, operation: str, offered_id: str, status_if_left: str) -> Iterator[Observed]:
    request = Observed(offered_id if _USABLE_ID.fullmatch(offered_id) else uuid.uuid4().hex, status_if_left)
    token, started = logs.request_id.set(request.id), time.monotonic()
    try:
        yield request
    finally:
        seconds = time.monotonic() - started
        metrics.REQUESTS.labels(transport, operation, request.status).inc()
        metrics.REQUEST_SECONDS.labels(transport, operation).observe(seconds)
        fields = {"transport": transport, "operation": operation, "status": request.status}
        logger.info("A request ended.", extra={"fields": fields | {"seconds": round(seconds, 4)}})
        logs.request_id.reset(token)


def for_the_caller(error: Exception) -> LabelSieveError:
    """The error as a caller may see it. The cause of a fault goes to the log instead."""
    shown = error if isinstance(error, LabelSieveError) else FaultError(logs.trace_of(error))
    if isinstance(shown, FaultError):
        logger.error("A request failed.", extra={"fields": {"cause": shown.cause}})
    return shown
