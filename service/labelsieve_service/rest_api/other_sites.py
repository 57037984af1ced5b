"""Keeping other sites' pages away from a service that has no key. Any page in a browser can send to loopback."""

import ipaddress
import re
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from labelsieve_service.rest_api.problems import problem

_PORT = re.compile(r":\d*$")
_REFUSAL = (
    "A service with no key answers only at localhost, and to its own page; call it there, or give it a key. "
    "--allow-unauthenticated lets it have any host name."
)


@dataclass
class RefuseOtherSites:
    app: ASGIApp
    # The name that it listens on, or None if it may be called by any.
    host: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        is_allowed = self._is_own_name(headers.get("host", "localhost")) and _is_same_origin(headers)
        await (self.app if is_allowed else problem(403, _REFUSAL))(scope, receive, send)

    def _is_own_name(self, authority: str) -> bool:
        """Another name is a site whose DNS points here. The port may differ, as it does behind a tunnel."""
        name = _PORT.sub("", authority).strip("[]").removesuffix(".").lower()
        if self.host is None or name == self.host.lower() or name.rpartition(".")[2] == "localhost":
            return True
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return False


def _is_same_origin(headers: Headers) -> bool:
    """Behind a proxy that rewrites Host, only the browser can tell."""
    if "origin" not in headers or headers.get("sec-fetch-site") == "same-origin":
        return True
    return headers["origin"].partition("://")[2] == headers.get("host")
