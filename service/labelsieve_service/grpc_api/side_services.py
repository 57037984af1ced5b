"""Health and reflection. gRPC has one size limit for a whole server, so neither reads a message without a key."""

from collections.abc import AsyncIterator
from typing import Any

import grpc
from grpc_health.v1 import health_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from labelsieve_service.errors import UnauthenticatedError
from labelsieve_service.operating.keys import Keys

_HEALTH_NAME = health_pb2.DESCRIPTOR.services_by_name["Health"].full_name

Context = Any  # grpc.aio.ServicerContext


def add_health(server: grpc.aio.Server, health: Any) -> None:
    """There is one service, so the answer is the same whichever name the message holds."""
    whole_server = health_pb2.HealthCheckRequest()

    async def check(messages: object, context: Context) -> Any:
        return await health.Check(whole_server, context)

    async def watch(messages: object, context: Context) -> None:
        await health.Watch(whole_server, context)

    serialised = health_pb2.HealthCheckResponse.SerializeToString
    handlers: dict[str, Any] = {
        "Check": grpc.stream_unary_rpc_method_handler(check, response_serializer=serialised),
        "Watch": grpc.stream_stream_rpc_method_handler(watch, response_serializer=serialised),
    }
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(_HEALTH_NAME, handlers)])


def add_reflection(server: grpc.aio.Server, service_name: str, keys: Keys) -> None:
    unguarded: Any = reflection.aio.ReflectionServicer([service_name, _HEALTH_NAME, reflection.SERVICE_NAME])

    class Guarded:
        async def ServerReflectionInfo(self, requests: Any, context: Context) -> AsyncIterator[Any]:
            try:
                keys.check(metadata_of(context).get("authorization", ""))
            except UnauthenticatedError as error:
                await context.abort(grpc.StatusCode.UNAUTHENTICATED, str(error))
            async for response in unguarded.ServerReflectionInfo(requests, context):
                yield response

    reflection_pb2_grpc.add_ServerReflectionServicer_to_server(Guarded(), server)  # type: ignore[no-untyped-call]


def metadata_of(context: Context) -> dict[str, str]:
    return dict(context.invocation_metadata() or ())
