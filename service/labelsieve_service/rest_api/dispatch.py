"""From a REST request to a worker and back, for as long as the caller waits."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from labelsieve.io.gzipped import stated_size
from labelsieve_service.intake import STALL_SECONDS, check_size, seconds_to_arrive
from labelsieve_service.rest_api import jobs
from labelsieve_service.rest_api.problems import problem
from labelsieve_service.work.pool import Pool
from labelsieve_service.work.queue import Ticket


@dataclass(frozen=True)
class Dispatcher:
    pool: Pool
    request_bytes: int

    async def post(self, post: jobs.Post, request: Request) -> Response:
        encoding = request.headers.get("content-encoding", "identity").lower()
        if encoding not in ("identity", "gzip"):
            return problem(415, "Content-Encoding is not one that this service reads; use gzip, or none.")
        size = int(request.headers.get("content-length", 0))
        check_size(size, self.request_bytes)
        with self.pool.queue.ticket(size) as ticket:
            try:
                content = await self._content_of(request, ticket)
            except TimeoutError:
                return problem(408, "The body came too slowly; send it again, or less at a time.")
            if encoding == "gzip":
                self._account_for(stated_size(content), ticket)
            job = partial(post.answer, request.headers.get("content-type", ""), encoding == "gzip")
            return await _while_wanted(self.pool.run(ticket, job, content), request)

    async def list_models(self) -> Response:
        with self.pool.queue.ticket(0) as ticket:
            return await self.pool.run(ticket, jobs.list_models, b"")

    async def _content_of(self, request: Request, ticket: Ticket) -> bytearray:
        content, loop = bytearray(), asyncio.get_running_loop()
        started = loop.time()
        async with asyncio.timeout(STALL_SECONDS) as patience:
            async for chunk in request.stream():
                self._account_for(len(content) + len(chunk), ticket)
                content += chunk
                patience.reschedule(min(loop.time() + STALL_SECONDS, started + seconds_to_arrive(len(content))))
        return content

    def _account_for(self, size: int, ticket: Ticket) -> None:
        check_size(size, self.request_bytes)
        self.pool.queue.grow(ticket, size)


async def _while_wanted(work: Coroutine[Any, Any, Response], request: Request) -> Response:
    """With the body read, the only message still to come is that the caller has left."""

    async def until_left() -> None:
        await request.receive()
        patience.reschedule(0)

    try:
        async with asyncio.timeout(None) as patience:
            watching = asyncio.create_task(until_left())
            try:
                return await work
            finally:
                watching.cancel()
    except TimeoutError:
        raise ClientDisconnect from None
