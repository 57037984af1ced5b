"""gRPC's health service.

It needs no key, and gRPC has one size limit for a whole server. So few of its messages are read at once, and briefly.
"""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from grpc_health.v1 import health_pb2

from labelsieve_service.grpc_api.calls import Context, message_of

NAME = health_pb2.DESCRIPTOR.services_by_name["Health"].full_name
_MESSAGES_AT_ONCE, _SECONDS_FOR_A_MESSAGE, _MOST_BYTES = 2, 0.2, 1024
_Status = health_pb2.HealthCheckResponse


class Health:
    def __init__(self, services: Sequence[str], stopping: asyncio.Event) -> None:
        self._names, self._stopping = ["", *services], stopping
        self._reading = asyncio.Semaphore(_MESSAGES_AT_ONCE)

    def handler(self) -> grpc.GenericRpcHandler:
        def streamed(method: Callable[[Context], Coroutine[Any, Any, None]]) -> Any:
            async def handle(messages: object, context: Context) -> None:
                await method(context)

            return grpc.stream_stream_rpc_method_handler(handle)

        methods = {"Check": self._check, "List": self._list, "Watch": self._watch}
        return grpc.method_handlers_generic_handler(NAME, {name: streamed(one) for name, one in methods.items()})

    async def _check(self, context: Context) -> None:
        if (name := await self._name_in(context) or "") not in self._names:
            await context.abort(grpc.StatusCode.NOT_FOUND, "There is no service of that name; List has the names.")
        await context.write(self._status_of(name).SerializeToString())

    async def _list(self, context: Context) -> None:
        statuses = {name: self._status_of(name) for name in self._names}
        listed = health_pb2.HealthListResponse(statuses=statuses)  # type: ignore[attr-defined]
        await context.write(listed.SerializeToString())

    async def _watch(self, context: Context) -> None:
        name = await self._name_in(context)
        if name is not None and not self._stopping.is_set():  # an open call would go on taking in an unread message
            await context.write(self._status_of(name).SerializeToString())
            await self._stopping.wait()
        await context.write(self._status_of(name or "").SerializeToString())

    def _status_of(self, name: str) -> health_pb2.HealthCheckResponse:
        if name not in self._names:
            return _Status(status=_Status.SERVICE_UNKNOWN)
        return _Status(status=_Status.NOT_SERVING if self._stopping.is_set() else _Status.SERVING)

    async def _name_in(self, context: Context) -> str | None:
        """None if the message is late, large or damaged."""
        with suppress(TimeoutError, DecodeError):
            async with asyncio.timeout(_SECONDS_FOR_A_MESSAGE), self._reading:
                content = await message_of(context)
            if content is not None and len(content) <= _MOST_BYTES:
                return health_pb2.HealthCheckRequest.FromString(content).service
        return None
