"""The gRPC service."""

import asyncio
import time
from collections.abc import Mapping
from functools import partial
from typing import Any

import grpc

from labelsieve.api.requests import REQUESTS, Request
from labelsieve.api.results import Result
from labelsieve.errors import InputError, LabelSieveError, ModelError, TooLargeError
from labelsieve_client.metadata import RETRY_AFTER, SERVICE_NAME, SIZE
from labelsieve_service.errors import BusyError, FaultError, ModelNotFoundError, StoppingError, UnauthenticatedError
from labelsieve_service.grpc_api import jobs
from labelsieve_service.grpc_api.side_services import Context, add_health, add_reflection, metadata_of
from labelsieve_service.intake import STALL_SECONDS, check_size, seconds_to_arrive
from labelsieve_service.operating.keys import Keys
from labelsieve_service.operating.requests import ID_HEADER, for_the_caller, observed
from labelsieve_service.work.pool import SECONDS_BETWEEN_LOOKS, Pool

STATUS_OF = {
    InputError: grpc.StatusCode.INVALID_ARGUMENT,
    UnauthenticatedError: grpc.StatusCode.UNAUTHENTICATED,
    ModelNotFoundError: grpc.StatusCode.NOT_FOUND,
    ModelError: grpc.StatusCode.FAILED_PRECONDITION,
    TooLargeError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    BusyError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    StoppingError: grpc.StatusCode.UNAVAILABLE,
    FaultError: grpc.StatusCode.INTERNAL,
}
# A client that connects anew also finds the replicas that were added. Its calls go on to their end.
_CONNECTION_AGE_SECONDS = 120


class Servicer:
    def __init__(self, pool: Pool, keys: Keys, request_bytes: int) -> None:
        self._pool, self._keys, self._request_bytes = pool, keys, request_bytes

    def handler_for(self, kind: type[Request[Result]]) -> "grpc.RpcMethodHandler[bytes, bytes]":
        async def handle(messages: object, context: Context) -> None:
            metadata, started = metadata_of(context), time.monotonic()
            with observed("grpc", kind.operation, metadata.get(ID_HEADER, ""), "CANCELLED") as request:
                context.set_trailing_metadata([(ID_HEADER, request.id)])
                try:
                    answer = await self._answer(kind, metadata, context)
                except Exception as error:
                    request.status = _refuse(context, for_the_caller(error)).name
                    return
                request.status = "OK"
            await context.write(answer)
            await self._linger(time.monotonic() - started)

        # On the wire this is a unary call. As a stream, it lets a call be refused before its message is read.
        return grpc.stream_stream_rpc_method_handler(handle)

    async def _linger(self, seconds_taken: float) -> None:
        """gRPC closes a retiring connection as its last call ends, which can reset an answer still on its way.

        That is so while stopping, and is likely for a long call, whose connection may have come of age meanwhile.
        """
        if self._pool.queue.is_closed or seconds_taken > 1:
            await asyncio.sleep(1 if self._pool.queue.is_closed else min(1, seconds_taken / 50))

    async def _answer(self, kind: type[Request[Result]], metadata: Mapping[str, str], context: Context) -> bytes:
        self._keys.check(metadata.get("authorization", ""))
        stated = metadata.get(SIZE, "")
        size = int(stated) if stated.isdecimal() and len(stated) < 20 else 0
        check_size(size, self._request_bytes)
        with self._pool.queue.ticket(size) as ticket:
            content = await self._message_of(context, size or self._request_bytes)
            self._pool.queue.grow(ticket, len(content))
            return await self._pool.run(ticket, partial(jobs.answer, kind), content)

    async def _message_of(self, context: Context, size: int) -> bytes:
        reading, deadline = asyncio.ensure_future(context.read()), time.monotonic() + seconds_to_arrive(size)
        try:
            while not (await asyncio.wait([reading], timeout=SECONDS_BETWEEN_LOOKS))[0]:
                self._pool.check_room_to_receive()
                if time.monotonic() > deadline:
                    raise InputError("The request's message came too slowly; send it again, or less at a time.")
        finally:
            reading.cancel()
        if reading.exception() or not isinstance(content := reading.result(), bytes):
            raise InputError("The request's message did not arrive whole; send it again.")
        return content


def create_server(pool: Pool, keys: Keys, health: Any, request_bytes: int) -> grpc.aio.Server:
    server = grpc.aio.server(
        options=[
            ("grpc.max_receive_message_length", request_bytes),
            ("grpc.max_connection_age_ms", 1000 * _CONNECTION_AGE_SECONDS),
            ("grpc.keepalive_time_ms", 1000 * STALL_SECONDS),  # finds a caller whose machine has gone
            ("grpc.so_reuseport", 0),  # or a second service would share the port in silence
        ]
    )
    servicer = Servicer(pool, keys, request_bytes)
    handlers = {kind.rpc: servicer.handler_for(kind) for kind in REQUESTS}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE_NAME, handlers)])
    add_health(server, health)
    add_reflection(server, SERVICE_NAME, keys)
    return server


def _refuse(context: Context, error: LabelSieveError) -> grpc.StatusCode:
    if isinstance(error, BusyError):
        context.set_trailing_metadata([*context.trailing_metadata(), (RETRY_AFTER, "1")])
    context.set_code(STATUS_OF[type(error)])
    context.set_details(str(error))
    return STATUS_OF[type(error)]
