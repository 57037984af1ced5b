"""The review page's server.

Any site open in the same browser can send requests to loopback. So every path holds a secret that only the printed
address has, and a request under another host name or from another origin is refused as well.
"""

import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response

from labelsieve.io.images.pictures import LARGE_SIDE, SMALL_SIDE, picture
from labelsieve_service.pages.assets import HEADERS, add_page
from labelsieve_service.rest_api.answers import json_response
from labelsieve_service.rest_api.problems import answer_failures_as_problems, problem
from labelsieve_service.rest_api.review_jobs import download_response
from labelsieve_service.review.session import Changes, Session


def create_app(session: Session, port: int) -> tuple[FastAPI, str]:
    """The app, and the address at which its page is."""
    secret, hosts = secrets.token_urlsafe(24), [f"127.0.0.1:{port}", f"localhost:{port}"]
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def only_our_page(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
        host = request.headers.get("host")
        is_same_origin = request.headers.get("origin") in (None, f"http://{host}")
        has_secret = secrets.compare_digest(
            request.scope["path"].lstrip("/").partition("/")[0].encode(), secret.encode()
        )
        if host not in hosts or not is_same_origin or not has_secret:
            return problem(403, "This is not the review's address; open the one that `labelsieve review` printed.")
        response = await respond(request)
        response.headers.update(HEADERS | {"Cross-Origin-Resource-Policy": "same-origin"})
        return response

    app.mount(f"/{secret}", _routes(session))
    return app, f"http://{hosts[0]}/{secret}/"


def _routes(session: Session) -> FastAPI:
    routes = FastAPI(openapi_url=None)
    answer_failures_as_problems(routes)
    add_page(routes, "local")

    @routes.exception_handler(OSError)
    async def not_saved(request: Request, error: OSError) -> Response:
        return problem(507, f"That did not work, because a file cannot be read or written ({error.strerror}).")

    @routes.get("/state")
    def state(revision: int | None = None) -> Response:
        return json_response(session.state(revision))

    @routes.get("/view")
    def view() -> Response:
        return json_response(session.view())

    @routes.post("/changes")
    def change(changes: Changes) -> dict[str, Any]:
        return {"refused": session.change(changes)}

    @routes.post("/rereading")
    def reread() -> None:
        session.reopened()

    @routes.post("/rounds")
    def start_round() -> None:
        session.start_round()

    @routes.delete("/rounds")
    def cancel_round() -> None:
        session.cancel_round()

    @routes.get("/download")
    def download(values_alone: bool = False) -> Response:
        return download_response(session.reopened(), values_alone=values_alone)

    @routes.get("/pictures/{content}/{row}")
    def draw(content: str, row: int, is_large: bool = False) -> Response:
        """The content is in the path so that a tab which is behind cannot show another image in its place."""
        items = session.review.items
        images, is_known = items.source.images, 0 <= row < len(items.contents) and items.item(row).content == content
        if not (images and is_known and (drawn := picture(images, row, LARGE_SIDE if is_large else SMALL_SIDE))):
            raise HTTPException(404)
        return Response(drawn, media_type="image/jpeg")

    return routes
