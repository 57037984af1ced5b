"""Logs as JSON lines on standard error."""

import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

import orjson

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage().strip(),
            "request_id": request_id.get(),
            "cause": trace_of(error) if error else None,
            **getattr(record, "fields", {}),
        }
        return orjson.dumps({name: value for name, value in line.items() if value is not None}).decode()


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("labelsieve_service").setLevel(level.upper())


def trace_of(error: BaseException) -> str:
    """An error's type and its stack, innermost first. Its message is left out, because it may quote a caller's data."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    places = (f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}" for frame in frames)
    return f"{type(error).__name__} at {' < '.join(places)}"
