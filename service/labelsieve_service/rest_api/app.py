"""The REST routes."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel

from labelsieve.results import VERSION
from labelsieve_service.core import Core
from labelsieve_service.errors import TooLargeError
from labelsieve_service.pages.table_page import add_table_page
from labelsieve_service.rest_api import problems, uploads
from labelsieve_service.rest_api.answers import DetectAnswer, EstimateAnswer, FilterAnswer, Problem, write_answer
from labelsieve_service.rest_api.bodies import DetectBody, EstimateBody, FilterBody, read_body
from labelsieve_service.rest_api.uploads import ColumnsForm, DetectForm, EstimateForm, FilterForm, read_form
from labelsieve_service.settings import Settings
from labelsieve_service.workers import Workers

_REFUSAL = {"description": "Refused", "content": {problems.MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}


def create_app(core: Core, workers: Workers, is_ready: Callable[[], bool], settings: Settings) -> FastAPI:
    # The stock documentation pages would load their scripts from another host.
    app = FastAPI(title="labelsieve", version=VERSION, docs_url=None, redoc_url=None)
    problems.answer_failures_as_problems(app)

    def add_operation(operation: Callable[[Any], Any], body: Any, form: Any, answer: Any, summary: str) -> None:
        def respond(content: bytearray, content_type: str) -> Response:
            if content_type.lower().startswith(uploads.MEDIA_TYPE):
                return read_form(content, content_type, form).answer(core)  # type: ignore[no-any-return]
            return Response(write_answer(operation(read_body(content, body).request())), media_type="application/json")

        schema = body.model_json_schema()
        as_json = {"application/json": {"schema": schema, "example": schema["examples"][0]}}
        add_post(operation.__name__, respond, as_json | _upload_of(form), summary=summary, response_model=answer)

    def add_post(name: str, respond: Callable[[bytearray, str], Response], content: Any, **documentation: Any) -> None:
        async def handle(request: Request) -> Response:
            body = await _content_of(request, settings)
            return await workers.run(lambda: respond(body, request.headers.get("content-type", "")))

        app.post(
            "/v1/" + name.replace("_", "-"),
            operation_id=name,
            responses={"4XX": _REFUSAL},
            openapi_extra={"requestBody": {"required": True, "content": content}},
            **documentation,
        )(handle)

    add_operation(
        core.estimate_noise, EstimateBody, EstimateForm, EstimateAnswer, "Estimate each numeric label's error"
    )
    add_operation(core.filter_regression, FilterBody, FilterForm, FilterAnswer, "Say which numeric labels to keep")
    add_operation(core.detect_label_noise, DetectBody, DetectForm, DetectAnswer, "Find wrong class labels")
    add_post(
        "table_columns",
        lambda content, content_type: read_form(content, content_type, ColumnsForm).answer(core),
        _upload_of(ColumnsForm),
        summary="List the columns of a table file",
    )
    add_table_page(app)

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


def _upload_of(form: type[BaseModel]) -> dict[str, Any]:
    return {uploads.MEDIA_TYPE: {"schema": form.model_json_schema()}}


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
