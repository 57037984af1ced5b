"""From a gRPC call to a worker and back."""

import asyncio
import time
from collections.abc import Mapping
from functools import partial

import grpc

from labelsieve.api.requests import Request
from labelsieve.api.results import Result
from labelsieve.errors import InputError, LabelSieveError, ModelError, TooLargeError
from labelsieve_client.metadata import RETRY_AFTER, SIZE
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_service.errors import (
    BusyError,
    FaultError,
    ModelNotFoundError,
    StoppingError,
    TooSlowError,
    UnauthenticatedError,
)
from labelsieve_service.grpc_api import jobs
from labelsieve_service.grpc_api.calls import Context, hang_up_on, message_of, metadata_of, uninterrupted
from labelsieve_service.intake import check_size, seconds_to_move
from labelsieve_service.operating.keys import Keys
from labelsieve_service.operating.requests import ID_HEADER, for_the_caller, observed
from labelsieve_service.work.pool import Pool
from labelsieve_service.work.reports import reported

STATUS_OF = {
    InputError: grpc.StatusCode.INVALID_ARGUMENT,
    UnauthenticatedError: grpc.StatusCode.UNAUTHENTICATED,
    ModelNotFoundError: grpc.StatusCode.NOT_FOUND,
    TooSlowError: grpc.StatusCode.DEADLINE_EXCEEDED,
    ModelError: grpc.StatusCode.FAILED_PRECONDITION,
    TooLargeError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    BusyError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    StoppingError: grpc.StatusCode.UNAVAILABLE,
    FaultError: grpc.StatusCode.INTERNAL,
}
# Stock retry policies wait for this many milliseconds.
_PUSHBACK = "grpc-retry-pushback-ms"


class Servicer:
    def __init__(self, pool: Pool, keys: Keys, request_bytes: int) -> None:
        self._pool, self._keys, self._request_bytes = pool, keys, request_bytes

    def handler_for(self, kind: type[Request[Result]], has_progress: bool) -> "grpc.RpcMethodHandler[bytes, bytes]":
        async def handle(messages: object, context: Context) -> None:
            metadata, started = metadata_of(context), time.monotonic()
            with observed("grpc", kind.operation, metadata.get(ID_HEADER, ""), "CANCELLED") as request:
                context.set_trailing_metadata([(ID_HEADER, request.id)])
                try:
                    answer = await self._answer(kind, has_progress, metadata, context)
                except Exception as error:
                    request.status = _refuse(context, for_the_caller(error)).name
                    return
                request.status = "OK"
            await self._write(context, answer)
            del answer
            await self._linger(time.monotonic() - started)

        # On the wire the request is one message. As a stream, it lets a call be refused before that is read.
        return grpc.stream_stream_rpc_method_handler(handle)

    async def _linger(self, seconds_taken: float) -> None:
        """gRPC closes a retiring connection as its last call ends, which can reset an answer still on its way.

        That is so while stopping, and is likely for a long call, whose connection may have come of age meanwhile.
        """
        if self._pool.queue.is_closed or seconds_taken > 1:
            await asyncio.sleep(1 if self._pool.queue.is_closed else min(1, seconds_taken / 50))

    async def _answer(
        self, kind: type[Request[Result]], has_progress: bool, metadata: Mapping[str, str], context: Context
    ) -> bytes:
        async def report(stage: str, share: float) -> None:
            await self._write(context, pb.Update(progress=pb.Progress(stage=stage, share=share)).SerializeToString())

        self._keys.check(metadata.get("authorization", ""))
        stated = metadata.get(SIZE, "")
        size = int(stated) if stated.isdecimal() and len(stated) < 20 else 0
        check_size(size, self._request_bytes)
        self._pool.queue.admit(size)
        async with self._pool.unmeasured_body(seconds_to_move(size or self._request_bytes)):
            content = await message_of(context)
        if content is None:
            raise InputError("The request's message did not arrive whole; send it again.")
        with self._pool.queue.ticket(len(content)) as ticket:
            work = self._pool.run(ticket, partial(jobs.answer, kind, has_progress), content)
            return await (reported(work, ticket, report) if has_progress else work)

    async def _write(self, context: Context, content: bytes) -> None:
        queue, peer, size = self._pool.queue, context.peer(), 2 * len(content)  # gRPC makes a copy
        queue.make_room_for_answer(size)
        try:
            async with queue.transfers.open(answer_bytes=size, seconds=seconds_to_move(len(content))):
                await uninterrupted(context.write(content))
        except LabelSieveError:
            await asyncio.to_thread(hang_up_on, peer)
            raise asyncio.CancelledError from None
        except grpc.aio.InternalError:  # the caller has left, and gRPC has yet to cancel the call
            raise asyncio.CancelledError from None


def _refuse(context: Context, error: LabelSieveError) -> grpc.StatusCode:
    if isinstance(error, BusyError):
        context.set_trailing_metadata([*context.trailing_metadata(), (RETRY_AFTER, "1"), (_PUSHBACK, "1000")])
    context.set_code(STATUS_OF[type(error)])
    context.set_details(str(error))
    return STATUS_OF[type(error)]
