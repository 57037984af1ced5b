"""The answer to one REST request, written at the pace at which its caller reads."""

from collections.abc import Mapping
from dataclasses import dataclass

from fastapi import Response
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import Scope, Send

from labelsieve.errors import LabelSieveError
from labelsieve_service.rest_api import events
from labelsieve_service.work.queue import WorkQueue

_PIECE_BYTES = 256 * 2**10


@dataclass
class Reply:
    """The first report of progress turns it into a stream of events."""

    scope: Scope
    send: Send
    queue: WorkQueue
    headers: Mapping[str, str]
    is_stream: bool = False

    async def report(self, stage: str, share: float) -> None:
        if not self.is_stream:
            self.is_stream = True
            await self._start(200, MutableHeaders(events.HEADERS))
        await self._write(events.progress_event(stage, share))

    async def finish(self, response: Response) -> None:
        if self.is_stream:
            response.body = events.last_event(response)
        else:
            await self._start(response.status_code, response.headers)
        await self._write(response.body)
        await self.send({"type": "http.response.body"})

    async def _start(self, status: int, headers: MutableHeaders) -> None:
        headers.update(self.headers)
        await self.send({"type": "http.response.start", "status": status, "headers": headers.raw})

    async def _write(self, content: bytes | memoryview) -> None:
        self.queue.make_room_for_answer(len(content))
        try:
            async with self.queue.transfers.open(answer_bytes=len(content)) as transfer:
                # Each piece waits for the one before it to be read, so the last is an empty one.
                for at in range(0, len(content) + _PIECE_BYTES, _PIECE_BYTES):
                    piece = bytes(content[at : at + _PIECE_BYTES])
                    await self.send({"type": "http.response.body", "body": piece, "more_body": True})
                    transfer.advance(len(piece))
        except LabelSieveError:
            self.scope["state"]["hang_up"]()
            raise ClientDisconnect from None
