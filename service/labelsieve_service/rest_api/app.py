"""The REST routes."""

from typing import Any

import prometheus_client
from fastapi import APIRouter, FastAPI, Request, Response

from labelsieve.results import VERSION
from labelsieve_service.errors import StoppingError
from labelsieve_service.operating.keys import Keys
from labelsieve_service.pages.table_page import add_table_page
from labelsieve_service.rest_api import problems, uploads
from labelsieve_service.rest_api.answers import DetectAnswer, EstimateAnswer, FilterAnswer, Problem, json_response
from labelsieve_service.rest_api.bodies import DetectBody, EstimateBody, FilterBody
from labelsieve_service.rest_api.dispatch import Dispatcher
from labelsieve_service.rest_api.gate import GatedRoute
from labelsieve_service.rest_api.jobs import Post
from labelsieve_service.rest_api.uploads import ColumnsForm, DetectForm, EstimateForm, FilterForm
from labelsieve_service.work.pool import Pool

_PROBLEM = {"content": {problems.MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
_STOPPING: dict[int | str, Any] = {503: {"description": "Stopping", **_PROBLEM}}
_FAILURES: dict[int | str, Any] = {"4XX": {"description": "Refused", **_PROBLEM}, **_STOPPING}
_DOWNLOADS: dict[int | str, Any] = {200: {"content": {"text/csv": {}, "application/octet-stream": {}}}}
_POSTS = [
    (Post("estimate_noise", EstimateBody, EstimateForm), EstimateAnswer, "Estimate each numeric label's error"),
    (Post("filter_regression", FilterBody, FilterForm), FilterAnswer, "Say which numeric labels to keep"),
    (Post("detect_label_noise", DetectBody, DetectForm), DetectAnswer, "Find wrong class labels"),
    (Post("table_columns", None, ColumnsForm), None, "List the columns of a table file"),
]


def create_app(pool: Pool, keys: Keys, request_bytes: int) -> FastAPI:
    # The stock documentation pages would load their scripts from another host.
    app = FastAPI(title="labelsieve", version=VERSION, openapi_url=None, generate_unique_id_function=lambda r: r.name)
    app.state.keys = keys
    problems.answer_failures_as_problems(app)
    app.include_router(_api(app, Dispatcher(pool, request_bytes), keys))
    add_table_page(app)

    @app.get("/healthz", summary="Whether the process is alive")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/readyz", summary="Whether it takes requests", responses=_STOPPING)
    async def readiness() -> dict[str, str]:
        if pool.queue.is_closed:
            raise StoppingError
        return {"status": "ok"}

    @app.get("/metrics", summary="Metrics for Prometheus", response_class=Response)
    async def metrics() -> Response:
        return Response(prometheus_client.generate_latest(), media_type=prometheus_client.CONTENT_TYPE_PLAIN_0_0_4)

    return app


def _api(app: FastAPI, dispatcher: Dispatcher, keys: Keys) -> APIRouter:
    """The routes that need the key."""
    api = APIRouter(route_class=GatedRoute, responses=_FAILURES)
    security: dict[str, Any] = {"security": [{"key": []}]} if keys.are_required else {}

    def add_post(post: Post, answer: Any, summary: str) -> None:
        content: dict[str, Any] = {}
        if post.body:
            schema = post.body.model_json_schema()
            content["application/json"] = {"schema": schema, "example": schema["examples"][0]}
        content[uploads.MEDIA_TYPE] = {"schema": post.form.model_json_schema()}

        @api.post(
            "/v1/" + post.operation.replace("_", "-"),
            name=post.operation,
            summary=summary,
            response_model=answer,
            responses=_DOWNLOADS if "download" in post.form.model_fields else None,
            openapi_extra={"requestBody": {"required": True, "content": content}, **security},
        )
        async def handle(request: Request) -> Response:
            return await dispatcher.post(post, request)

    for entry in _POSTS:
        add_post(*entry)

    @api.get("/v1/models", summary="List the models in the model folder", openapi_extra=security)
    async def list_models() -> Response:
        return await dispatcher.list_models()

    @api.get("/openapi.json", include_in_schema=False)
    async def openapi() -> Response:
        document = app.openapi()
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        return json_response(document)

    return api
