"""Server-sent events: a request's progress, and then how it ended."""

import base64

import orjson
from fastapi import Response

from labelsieve_service.rest_api import problems

MEDIA_TYPE = "text/event-stream"
DESCRIPTION = "If accepted: progress events of {stage, share}, then one result, problem, or file in base64."
# nginx would hold the events back until its buffer is full.
HEADERS = {"Content-Type": MEDIA_TYPE, "Cache-Control": "no-store", "X-Accel-Buffering": "no"}


def progress_event(stage: str, share: float) -> bytes:
    return _event(b"progress", orjson.dumps({"stage": stage, "share": share}))


def last_event(response: Response) -> bytes:
    if response.media_type == "application/json":
        return _event(b"result", response.body)
    if response.media_type == problems.MEDIA_TYPE:
        return _event(b"problem", response.body)
    return _event(b"file", base64.b64encode(response.body))


def _event(name: bytes, line: bytes | memoryview) -> bytes:
    return b"".join([b"event: ", name, b"\ndata: ", line, b"\n\n"])
