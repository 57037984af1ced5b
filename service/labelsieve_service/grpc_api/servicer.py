"""The gRPC service, with health and reflection."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import nullcontext
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from labelsieve.errors import InputError, LabelSieveError, ModelError, TooLargeError
from labelsieve_client.metadata import RETRY_AFTER, SIZE
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_service.errors import BusyError, FaultError, ModelNotFoundError, StoppingError, UnauthenticatedError
from labelsieve_service.grpc_api import jobs
from labelsieve_service.intake import STALL_SECONDS, check_size
from labelsieve_service.operating.keys import Keys
from labelsieve_service.operating.requests import ID_HEADER, for_the_caller, observed
from labelsieve_service.work.pool import Pool

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["LabelSieveService"].full_name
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
_READS_OF_UNKNOWN_SIZE = 2
_SLOWEST_BYTES_A_SECOND = 100_000
# A client that connects anew also finds the replicas that were added. Its calls go on to their end.
_CONNECTION_AGE_SECONDS = 120

Context = Any  # grpc.aio.ServicerContext


class Servicer:
    def __init__(self, pool: Pool, keys: Keys, request_bytes: int) -> None:
        self._pool, self._keys, self._request_bytes = pool, keys, request_bytes
        self._blind_reads = asyncio.Semaphore(_READS_OF_UNKNOWN_SIZE)

    def handler_for(self, rpc: str) -> "grpc.RpcMethodHandler[bytes, bytes]":
        async def handle(messages: object, context: Context) -> bytes:
            metadata = _metadata_of(context)
            with observed("grpc", jobs.RPCS[rpc][0], metadata.get(ID_HEADER, ""), "CANCELLED") as request:
                context.set_trailing_metadata([(ID_HEADER, request.id)])
                try:
                    answer = await self._answer(rpc, metadata, context)
                except Exception as error:
                    request.status = _refuse(context, for_the_caller(error)).name
                    return b""
                request.status = "OK"
                return answer

        # On the wire this is a unary call. As a stream, it lets a call be refused before its message is read.
        return grpc.stream_unary_rpc_method_handler(handle)

    async def _answer(self, rpc: str, metadata: Mapping[str, str], context: Context) -> bytes:
        self._keys.check(metadata.get("authorization", ""))
        stated = metadata.get(SIZE, "")
        size = int(stated) if stated.isdecimal() and len(stated) < 20 else 0
        check_size(size, self._request_bytes)
        with self._pool.queue.ticket(size) as ticket:
            async with nullcontext() if size else self._blind_reads:
                content = await _message_of(context, size or self._request_bytes // 100)
            self._pool.queue.grow(ticket, len(content))
            return await self._pool.run(ticket, partial(jobs.answer, rpc), content)


class _Reflection:
    def __init__(self, keys: Keys) -> None:
        health_name = health_pb2.DESCRIPTOR.services_by_name["Health"].full_name
        self._open: Any = reflection.aio.ReflectionServicer([SERVICE_NAME, health_name, reflection.SERVICE_NAME])
        self._keys = keys

    async def ServerReflectionInfo(self, requests: Any, context: Context) -> AsyncIterator[Any]:
        try:
            self._keys.check(_metadata_of(context).get("authorization", ""))
        except UnauthenticatedError as error:
            await context.abort(STATUS_OF[type(error)], str(error))
        async for response in self._open.ServerReflectionInfo(requests, context):
            yield response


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
    handlers = {rpc: servicer.handler_for(rpc) for rpc in jobs.RPCS}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE_NAME, handlers)])
    health_pb2_grpc.add_HealthServicer_to_server(health, server)
    reflection_pb2_grpc.add_ServerReflectionServicer_to_server(_Reflection(keys), server)  # type: ignore[no-untyped-call]
    return server


async def _message_of(context: Context, size: int) -> bytes:
    try:
        content = await asyncio.wait_for(context.read(), STALL_SECONDS + size / _SLOWEST_BYTES_A_SECOND)
    except TimeoutError:
        content = None
    if not isinstance(content, bytes):
        raise InputError("The request's message did not arrive whole; send it again.")
    return content


def _metadata_of(context: Context) -> dict[str, str]:
    return dict(context.invocation_metadata() or ())


def _refuse(context: Context, error: LabelSieveError) -> grpc.StatusCode:
    if isinstance(error, BusyError):
        context.set_trailing_metadata([*context.trailing_metadata(), (RETRY_AFTER, "1")])
    context.set_code(STATUS_OF[type(error)])
    context.set_details(str(error))
    return STATUS_OF[type(error)]
