"""The review page's server.

Any site open in the same browser can send requests to loopback. So every path holds a secret that only the printed
address has, and a request under another host name or from another origin is refused as well.
"""

import io
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from PIL import Image, ImageOps
from pydantic import BaseModel

from labelsieve.cleaning import Detector
from labelsieve.data.images import UnreadableImage, content_of
from labelsieve.encoders.decoding import decode
from labelsieve_service.pages.assets import HEADERS, add_page
from labelsieve_service.rest_api.problems import answer_failures_as_problems, problem
from labelsieve_service.review.export import corrected_csv
from labelsieve_service.review.session import Session

_THUMBNAIL = (320, 320)


class Choice(BaseModel):
    index: int
    label: str | None


def create_app(session: Session, detector: Detector, port: int) -> tuple[FastAPI, str]:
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

    app.mount(f"/{secret}", _routes(session, detector))
    return app, f"http://{hosts[0]}/{secret}/"


def _routes(session: Session, detector: Detector) -> FastAPI:
    routes = FastAPI(openapi_url=None)
    answer_failures_as_problems(routes)
    add_page(routes, "review")

    @routes.exception_handler(OSError)
    async def not_saved(request: Request, error: OSError) -> Response:
        return problem(507, f"That was not saved, because the corrections file cannot be written ({error.strerror}).")

    @routes.get("/state")
    def state() -> dict[str, Any]:
        return session.view()

    @routes.post("/decisions")
    def decide(choice: Choice) -> dict[str, Any]:
        session.decide(choice.index, choice.label)
        return session.view()

    @routes.post("/undo")
    def undo() -> dict[str, Any]:
        session.undo()
        return session.view()

    @routes.post("/rounds")
    def next_round() -> dict[str, Any]:
        session.start_round(detector)
        return session.view()

    @routes.get("/corrected.csv")
    def download() -> Response:
        return Response(corrected_csv(session.images, session.corrections, None), media_type="text/csv")

    @routes.get("/images/{index}")
    def thumbnail(index: int) -> Response:
        """Drawn anew, so that the browser sees what the model saw and never the file itself."""
        try:
            image = decode(content_of(session.images.paths[index]))
        except (IndexError, UnreadableImage) as error:
            raise HTTPException(404) from error
        is_small = max(image.size) < _THUMBNAIL[0] / 4
        resample = Image.Resampling.NEAREST if is_small else Image.Resampling.BICUBIC
        content = io.BytesIO()
        ImageOps.contain(image, _THUMBNAIL, resample).save(content, "JPEG", quality=90)
        return Response(content.getvalue(), media_type="image/jpeg")

    return routes
