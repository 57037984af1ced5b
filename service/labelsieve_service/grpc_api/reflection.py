"""gRPC's reflection, behind the key."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

import grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from labelsieve_service.errors import UnauthenticatedError
from labelsieve_service.grpc_api.calls import Context, metadata_of
from labelsieve_service.operating.keys import Keys


def add_reflection(server: grpc.aio.Server, services: Sequence[str], keys: Keys) -> None:
    unguarded: Any = reflection.aio.ReflectionServicer([*services, reflection.SERVICE_NAME])

    class Guarded:
        async def ServerReflectionInfo(self, requests: Any, context: Context) -> AsyncIterator[Any]:
            try:
                keys.check(metadata_of(context).get("authorization", ""))
            except UnauthenticatedError as error:
                await context.abort(grpc.StatusCode.UNAUTHENTICATED, str(error))
            async for response in unguarded.ServerReflectionInfo(requests, context):
                yield response

    reflection_pb2_grpc.add_ServerReflectionServicer_to_server(Guarded(), server)  # type: ignore[no-untyped-call]
