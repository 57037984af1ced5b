"""The REST routes."""

from typing import Any

import prometheus_client
from fastapi import APIRouter, FastAPI, Request, Response

from labelsieve.api.options import CutOptions
from labelsieve.api.requests import REQUESTS
from labelsieve.version import __version__
from labelsieve_service.errors import StoppingError
from labelsieve_service.operating.keys import Keys
from labelsieve_service.pages.assets import add_page
from labelsieve_service.pages.sample import add_sample
from labelsieve_service.rest_api import events, forms, problems
from labelsieve_service.rest_api.answers import Models, Problem, TableColumns, answer_model, json_response
from labelsieve_service.rest_api.bodies import BODIES
from labelsieve_service.rest_api.dispatch import Dispatcher
from labelsieve_service.rest_api.gate import GatedRoute
from labelsieve_service.rest_api.jobs import Post
from labelsieve_service.rest_api.review_jobs import STEPS, ReviewStep
from labelsieve_service.work.pool import Pool

_PROBLEM = {"content": {problems.MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
_STOPPING: dict[int | str, Any] = {503: {"description": "Stopping", **_PROBLEM}}
_FAILURES: dict[int | str, Any] = {"4XX": {"description": "Refused", **_PROBLEM}, **_STOPPING}
_DOWNLOADS: dict[str, Any] = {"text/csv": {}, "application/octet-stream": {}}
_EVENTS: dict[str, Any] = {events.MEDIA_TYPE: {"schema": {"type": "string", "description": events.DESCRIPTION}}}


def create_app(pool: Pool, keys: Keys, request_bytes: int) -> FastAPI:
    # The stock documentation pages would load their scripts from another host.
    app = FastAPI(
        title="labelsieve", version=__version__, openapi_url=None, generate_unique_id_function=lambda r: r.name
    )
    app.state.keys, app.state.queue = keys, pool.queue
    problems.answer_failures_as_problems(app)
    app.include_router(_api(app, Dispatcher(pool, request_bytes), keys))
    add_page(app, "service")
    add_sample(app)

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

    def add_post(post: Post) -> None:
        kind, content = post.kind, dict[str, Any]()
        if kind:
            schema = BODIES[kind].model_json_schema()
            content["application/json"] = {"schema": schema, "example": schema["examples"][0]}
        content[forms.MEDIA_TYPE] = {"schema": forms.FORMS[kind].model_json_schema()}
        name = kind.operation if kind else "table_columns"

        @api.post(
            "/v1/" + name.replace("_", "-"),
            name=name,
            summary=kind.__doc__ if kind else "List the columns of a table file",
            response_model=answer_model(kind().result_type) if kind else TableColumns,
            responses={200: {"content": _EVENTS | (_DOWNLOADS if kind and issubclass(kind, CutOptions) else {})}},
            openapi_extra={"requestBody": {"required": True, "content": content}, **security},
        )
        async def handle(request: Request) -> Response:
            return await dispatcher.post(post, request)

    for kind in (*REQUESTS, None):
        add_post(Post(kind))

    @api.post("/review/{step}", include_in_schema=False)
    async def review(step: str, request: Request) -> Response:
        if step not in STEPS:
            return problems.problem(404, "The page has no such step; reload it.")
        return await dispatcher.post(ReviewStep(step), request)

    @api.get("/v1/models", summary="List the models in the model folder", response_model=Models, openapi_extra=security)
    async def list_models() -> Response:
        return await dispatcher.list_models()

    @api.get("/openapi.json", include_in_schema=False)
    async def openapi() -> Response:
        document = app.openapi()
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        return json_response(document)

    return api
