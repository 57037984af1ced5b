"""A request's progress while it waits and runs, for the transports that stream it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from labelsieve_service.work.queue import Ticket
from labelsieve_service.work.worker import Answer

# Sent whether or not anything has changed, so that no proxy takes the request for idle.
_SECONDS_BETWEEN_REPORTS = 0.25


async def reported(
    work: Coroutine[Any, Any, Answer], ticket: Ticket, report: Callable[[str, float], Awaitable[None]]
) -> Answer:
    working = asyncio.create_task(work)
    try:
        while not (await asyncio.wait([working], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
            await report(*ticket.progress)
        return working.result()
    finally:
        working.cancel()
        del working  # or a refusal's traceback would keep the body alive
