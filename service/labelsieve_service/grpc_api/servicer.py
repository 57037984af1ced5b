"""The gRPC service, with health and reflection."""

import logging
from collections.abc import Callable
from typing import Any

import grpc
from google.protobuf.message import Message
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from labelsieve.errors import InputError, LabelSieveError, ModelError
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_client.v1.labelsieve_pb2_grpc import add_LabelSieveServiceServicer_to_server
from labelsieve_service.core import Core, DetectRequest, EstimateRequest, FilterRequest
from labelsieve_service.errors import UNEXPECTED, BusyError, ModelNotFoundError
from labelsieve_service.grpc_api.requests import Request, read_request
from labelsieve_service.grpc_api.responses import write_response
from labelsieve_service.settings import Settings
from labelsieve_service.workers import Workers

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["LabelSieveService"].full_name
STATUS_OF = {
    InputError: grpc.StatusCode.INVALID_ARGUMENT,
    ModelNotFoundError: grpc.StatusCode.NOT_FOUND,
    ModelError: grpc.StatusCode.FAILED_PRECONDITION,
    BusyError: grpc.StatusCode.RESOURCE_EXHAUSTED,
}

logger = logging.getLogger(__name__)


class Servicer:
    def __init__(self, core: Core, workers: Workers) -> None:
        self._workers = workers
        self.EstimateNoise = self._rpc(EstimateRequest, core.estimate_noise, pb.EstimateNoiseResponse)
        self.FilterRegression = self._rpc(FilterRequest, core.filter_regression, pb.FilterRegressionResponse)
        self.DetectLabelNoise = self._rpc(DetectRequest, core.detect_label_noise, pb.DetectLabelNoiseResponse)

    def _rpc(self, request: type[Request], operation: Callable[[Request], Any], response: type[Message]) -> Any:
        async def handle(message: Message, context: "grpc.aio.ServicerContext[Message, Message]") -> Message:
            try:
                return await self._workers.run(
                    lambda: write_response(operation(read_request(message, request)), response)
                )
            except LabelSieveError as error:
                await context.abort(STATUS_OF[type(error)], str(error))
            except Exception:
                logger.exception("A gRPC request failed.")
                await context.abort(grpc.StatusCode.INTERNAL, UNEXPECTED)

        return handle


def create_server(core: Core, workers: Workers, health: Any, settings: Settings) -> grpc.aio.Server:
    server = grpc.aio.server(
        options=[
            ("grpc.max_receive_message_length", settings.max_request_bytes),
            ("grpc.so_reuseport", 0),  # or a second service would share the port in silence
        ]
    )
    add_LabelSieveServiceServicer_to_server(Servicer(core, workers), server)
    health_pb2_grpc.add_HealthServicer_to_server(health, server)
    health_name = health_pb2.DESCRIPTOR.services_by_name["Health"].full_name
    reflection.enable_server_reflection([SERVICE_NAME, health_name, reflection.SERVICE_NAME], server)
    return server
