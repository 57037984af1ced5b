"""The REST routes."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel

from labelsieve.results import VERSION, Result
from labelsieve_service.core import Core
from labelsieve_service.errors import TooLargeError
from labelsieve_service.rest_api import problems
from labelsieve_service.rest_api.answers import DetectAnswer, EstimateAnswer, FilterAnswer, Problem, write_answer
from labelsieve_service.rest_api.bodies import DetectBody, EstimateBody, FilterBody, read_body
from labelsieve_service.settings import Settings
from labelsieve_service.workers import Workers

_REFUSAL = {"description": "Refused", "content": {problems.MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}


def create_app(core: Core, workers: Workers, is_ready: Callable[[], bool], settings: Settings) -> FastAPI:
    # The stock documentation pages would load their scripts from another host.
    app = FastAPI(title="labelsieve", version=VERSION, docs_url=None, redoc_url=None)
    problems.answer_failures_as_problems(app)

    def add_operation(operation: Callable[[Any], Result], body: Any, answer: type[BaseModel], summary: str) -> None:
        async def handle(request: Request) -> Response:
            content = await _content_of(request, settings)
            written = await workers.run(lambda: write_answer(operation(read_body(content, body).request())))
            return Response(written, media_type="application/json")

        schema = body.model_json_schema()
        content = {"application/json": {"schema": schema, "example": schema["examples"][0]}}
        app.post(
            "/v1/" + operation.__name__.replace("_", "-"),
            operation_id=operation.__name__,
            summary=summary,
            response_model=answer,
            responses={"4XX": _REFUSAL},
            openapi_extra={"requestBody": {"required": True, "content": content}},
        )(handle)

    add_operation(core.estimate_noise, EstimateBody, EstimateAnswer, "Estimate the error in each numeric label")
    add_operation(core.filter_regression, FilterBody, FilterAnswer, "Say which rows with numeric labels to keep")
    add_operation(core.detect_label_noise, DetectBody, DetectAnswer, "Find wrong class labels")

    @app.get("/v1/models", operation_id="list_models", summary="List the models in the model folder")
    def models() -> dict[str, list[dict[str, Any]]]:
        return {"models": core.models.describe()}

    @app.get("/healthz", operation_id="health", summary="Whether the process is alive")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/readyz", operation_id="readiness", summary="Whether it takes requests", response_model=None)
    async def readiness() -> dict[str, str] | Response:
        return (
            {"status": "ok"} if is_ready() else problems.problem(503, "The service is stopping; use another replica.")
        )

    return app


async def _content_of(request: Request, settings: Settings) -> bytearray:
    too_large = TooLargeError(
        f"The body is larger than {settings.max_request_mb} MiB; use gRPC, or raise the service's --max-request-mb."
    )
    if int(request.headers.get("content-length", 0)) > settings.max_request_bytes:
        raise too_large
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > settings.max_request_bytes:
            raise too_large
    return content
