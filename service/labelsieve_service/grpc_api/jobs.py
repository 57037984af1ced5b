"""What a worker does for a gRPC call: from the request's bytes to the response's."""

from typing import Any

from google.protobuf.message import DecodeError

from labelsieve.errors import InputError
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_service.core import Core, DetectRequest, EstimateRequest, FilterRequest
from labelsieve_service.grpc_api.requests import read_request
from labelsieve_service.grpc_api.responses import write_response

# The core's operation and its request. The messages are named after the RPC.
RPCS: dict[str, tuple[str, Any]] = {
    "EstimateNoise": ("estimate_noise", EstimateRequest),
    "FilterRegression": ("filter_regression", FilterRequest),
    "DetectLabelNoise": ("detect_label_noise", DetectRequest),
}


def answer(rpc: str, core: Core, content: bytes) -> bytes:
    operation, kind = RPCS[rpc]
    try:
        request = read_request(getattr(pb, f"{rpc}Request").FromString(content), kind)
    except DecodeError:
        raise InputError(f"The message is not a whole {rpc}Request; build it from labelsieve.proto.") from None
    response = write_response(getattr(core, operation)(request), getattr(pb, f"{rpc}Response"))
    return bytes(response.SerializeToString())
