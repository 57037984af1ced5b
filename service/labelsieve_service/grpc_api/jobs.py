"""What a worker does for a gRPC call: from the request's bytes to the response's."""

from typing import Any

from google.protobuf.message import DecodeError, Message

from labelsieve.api.requests import Request
from labelsieve.api.results import Embeddings, Provenance, Result
from labelsieve.errors import InputError
from labelsieve.version import __version__
from labelsieve_client.messages import field_value, fields_of
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_service.core import Core
from labelsieve_service.grpc_api.requests import read_request


def answer(kind: type[Request[Result]], as_update: bool, core: Core, content: bytearray) -> bytes:
    try:
        message = getattr(pb, f"{kind.rpc}Request").FromString(content)
    except DecodeError:
        raise InputError(f"The message is not a whole {kind.rpc}Request; build it from labelsieve.proto.") from None
    content.clear()  # the work needs the memory
    request, is_part = read_request(message, kind, core.context.limits), getattr(message, "is_part", False)
    white_levels = list(getattr(message, "white_levels", []))
    del message
    result = core.run_part(request, white_levels) if is_part else core.run(request)
    response: Any = _response(result, getattr(pb, f"{kind.rpc}Response"))
    sent: Message = pb.Update(**{kind.operation: response}) if as_update else response
    return sent.SerializeToString()


def _response(result: Result | Embeddings, kind: type[Message]) -> Message:
    if isinstance(result, Result):
        return kind(**fields_of(result, kind.DESCRIPTOR))
    provenance = Provenance("embed", 0, result.model_hash, __version__)
    fields = {"embeddings": result.values, "skipped": result.skipped, "cached": result.cached, "provenance": provenance}
    fields["white_levels"] = result.white_levels
    return kind(**{name: field_value(kind.DESCRIPTOR.fields_by_name[name], value) for name, value in fields.items()})
