"""Letting a refusal arrive. Closing on an unread body resets the connection, and the caller sees only that."""

import asyncio
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from labelsieve_service.intake import seconds_to_move

_SECONDS_OF_SILENCE = 5


@dataclass
class DiscardUnreadBody:
    """An answer that comes before the body's end is sent at once, and is ended after the rest has been thrown away."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        has_more = "transfer-encoding" in headers or headers.get("content-length", "0") != "0"

        async def receiving() -> Message:
            nonlocal has_more
            message = await receive()
            has_more = message.get("more_body", False)
            return message

        async def sending(message: Message) -> None:
            if has_more and message["type"] == "http.response.body" and not message.get("more_body"):
                await send({**message, "more_body": True})
                if not await _discard_rest(receive):
                    scope["state"]["hang_up"]()
                message = {"type": "http.response.body"}
            await send(message)

        await self.app(scope, receiving, sending)


async def _discard_rest(receive: Receive) -> bool:
    """Returns whether it came in time."""
    loop = asyncio.get_running_loop()
    started, size = loop.time(), 0
    try:
        async with asyncio.timeout(_SECONDS_OF_SILENCE) as timeout:
            while (message := await receive()).get("more_body"):
                size += len(message["body"])
                timeout.reschedule(min(loop.time() + _SECONDS_OF_SILENCE, started + seconds_to_move(size)))
    except TimeoutError:
        return False
    return True
