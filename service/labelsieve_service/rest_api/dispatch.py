"""From a REST request to a worker and back, for as long as the caller waits."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from labelsieve.io.gzipped import gunzipped, stated_size
from labelsieve_service.core import Core
from labelsieve_service.intake import check_size
from labelsieve_service.rest_api import events, jobs
from labelsieve_service.rest_api.problems import problem
from labelsieve_service.work.pool import Pool
from labelsieve_service.work.reports import reported


class Job(Protocol):
    def answer(self, content_type: str, core: Core, content: bytearray) -> Response:
        """Runs in a worker."""


@dataclass(frozen=True)
class Dispatcher:
    pool: Pool
    request_bytes: int

    async def post(self, post: Job, request: Request) -> Response:
        encoding = request.headers.get("content-encoding", "identity").lower()
        if encoding not in ("identity", "gzip"):
            return problem(415, "Content-Encoding is not one that this service reads; use gzip, or none.")
        size = int(request.headers.get("content-length", 0))
        check_size(size, self.request_bytes)
        self.pool.queue.admit(size)
        content = await self._content_of(request)
        size = max(len(content), stated_size(content) if encoding == "gzip" else 0)
        check_size(size, self.request_bytes)
        job = partial(_answer, post, request.headers.get("content-type", ""), encoding == "gzip")
        with self.pool.queue.ticket(size) as ticket:
            if events.MEDIA_TYPE not in request.headers.get("accept", "").lower():
                return await _while_wanted(self.pool.run(ticket, job, content), request)
            await request.state.reply.report(*ticket.progress)
            work = reported(self.pool.run(ticket, job, content), ticket, request.state.reply.report)
            return await _while_wanted(work, request)

    async def list_models(self) -> Response:
        self.pool.queue.admit(0)
        with self.pool.queue.ticket(0) as ticket:
            return await self.pool.run(ticket, jobs.list_models, b"")

    async def _content_of(self, request: Request) -> bytearray:
        content = bytearray()
        async with self.pool.queue.transfers.open() as transfer:
            async for chunk in request.stream():
                check_size(len(content) + len(chunk), self.request_bytes)
                self.pool.queue.grow(transfer, len(chunk))
                content += chunk
        return content


def _answer(job: Job, content_type: str, is_gzipped: bool, core: Core, content: bytearray) -> Response:
    if is_gzipped:
        content[:] = gunzipped(content, "The body", core.context.limits)
    return job.answer(content_type, core, content)


async def _while_wanted(work: Coroutine[Any, Any, Response], request: Request) -> Response:
    """With the body read, the only message still to come is that the caller has left."""

    async def until_left() -> None:
        await request.receive()
        timeout.reschedule(0)

    try:
        async with asyncio.timeout(None) as timeout:
            watching = asyncio.create_task(until_left())
            try:
                return await work
            finally:
                watching.cancel()
    except TimeoutError:
        raise ClientDisconnect from None
