"""The page's files, and the headers under which they are served."""

from pathlib import Path
from typing import Literal

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_STATIC = Path(__file__).with_name("static")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def add_page(app: FastAPI, host: Literal["service", "local"]) -> None:
    """Serves the page at the app's root. `host` names the module by which it reaches its data and its decisions."""
    app.mount("/static", _Revalidated(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html", headers=HEADERS)

    @app.get("/host.js", include_in_schema=False)
    async def host_module() -> Response:
        return Response(f'export * from "./static/hosts/{host}.js";', media_type="text/javascript")


class _Revalidated(StaticFiles):
    """Or a browser would mix the modules of two versions after an upgrade."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response
