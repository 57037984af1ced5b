"""What every REST request to the API passes: its id, its key, and the record of how it ended."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from labelsieve_service.operating.requests import ID_HEADER, for_the_caller, observed
from labelsieve_service.rest_api.problems import problem, problem_for

_CALLER_LEFT = "499"  # as nginx logs it


class GatedRoute(APIRoute):
    """Takes the keys from the app's state."""

    def get_route_handler(self) -> Callable[[Request], Any]:
        respond: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

        async def handle(request: Request) -> Response:
            with observed("rest", self.name, request.headers.get(ID_HEADER, ""), _CALLER_LEFT) as observation:
                try:
                    request.app.state.keys.check(request.headers.get("authorization", ""))
                    response = await respond(request)
                except ClientDisconnect:
                    return problem(400, "The body was cut short; send it again.")
                except Exception as error:
                    response = problem_for(for_the_caller(error))
                observation.status = str(response.status_code)
                response.headers[ID_HEADER] = observation.id
                return response

        return handle
