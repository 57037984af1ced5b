"""What every REST request to the API passes: its id, its key, and the record of how it ended."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from labelsieve_service.operating.requests import ID_HEADER, for_the_caller, observed
from labelsieve_service.rest_api.problems import problem_for
from labelsieve_service.rest_api.reply import Reply

_CALLER_LEFT = "499"  # as nginx logs it


class GatedRoute(APIRoute):
    """Takes the keys and the queue from the app's state, and leaves the `reply` in the request's."""

    def get_route_handler(self) -> Callable[[Request], Any]:
        respond: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

        async def response_to(request: Request) -> Response:
            try:
                request.app.state.keys.check(request.headers.get("authorization", ""))
                return await respond(request)
            except ClientDisconnect:
                raise
            except Exception as error:
                return problem_for(for_the_caller(error))

        async def exchange(request: Request, scope: Scope, receive: Receive, send: Send) -> None:
            try:
                with observed("rest", self.name, request.headers.get(ID_HEADER, ""), _CALLER_LEFT) as observation:
                    request.state.reply = Reply(scope, send, request.app.state.queue, {ID_HEADER: observation.id})
                    response = await response_to(request)
                    observation.status = str(response.status_code)
                await request.state.reply.finish(response)
            except ClientDisconnect:
                while (await receive())["type"] != "http.disconnect":  # or uvicorn would log an unfinished answer
                    pass

        async def handle(request: Request) -> ASGIApp:
            return partial(exchange, request)

        return handle
