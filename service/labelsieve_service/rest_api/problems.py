"""Every failure as application/problem+json."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from labelsieve.errors import InputError, LabelSieveError, ModelError, TooLargeError
from labelsieve_service.errors import (
    BusyError,
    FaultError,
    ModelNotFoundError,
    StoppingError,
    TooSlowError,
    UnauthenticatedError,
)
from labelsieve_service.rest_api.answers import Problem

MEDIA_TYPE = "application/problem+json"
STATUS_OF = {
    InputError: 400,
    UnauthenticatedError: 401,
    ModelNotFoundError: 404,
    TooSlowError: 408,
    ModelError: 409,
    TooLargeError: 413,
    BusyError: 429,
    FaultError: 500,
    StoppingError: 503,
}
_HEADERS_OF = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1", "Connection": "close"},
}
_ROUTING_FAULTS = {
    404: "There is nothing at this path; /openapi.json lists the paths.",
    405: "This path does not take that method; /openapi.json lists the methods.",
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def problem_for(error: LabelSieveError) -> Response:
    status = STATUS_OF[type(error)]
    return problem(status, str(error), _HEADERS_OF.get(status))


def answer_failures_as_problems(app: FastAPI) -> None:
    @app.exception_handler(LabelSieveError)
    async def refused(request: Request, error: LabelSieveError) -> Response:
        return problem_for(error)

    @app.exception_handler(HTTPException)
    async def misdirected(request: Request, error: HTTPException) -> Response:
        return problem(error.status_code, _ROUTING_FAULTS.get(error.status_code, error.detail), error.headers)

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> Response:
        return problem(500, "The request failed; the log has the cause.")
