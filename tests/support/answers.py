"""One request sent in each of the ways there are, with the answers in one form so that they compare."""

import base64
import dataclasses
import json

import grpc
import numpy as np

from labelsieve import pipeline
from labelsieve.api.requests import REQUESTS
from labelsieve.context import Context
from labelsieve_client import Client
from labelsieve_client.cells import as_value
from labelsieve_client.errors import error_for
from labelsieve_client.messages import read_message
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_client.v1.labelsieve_pb2_grpc import LabelSieveServiceStub

ROW_FIELDS = ("labels", "features", "predictions", "groups", "probabilities", "classes", "confirmed")
ROW_FIELDS += ("texts", "items", "sources", "reference")
KINDS = {kind.operation: kind for kind in REQUESTS}


def as_json(value):
    """A result as REST would give it, less `cached`."""
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {name: as_json(member) for name, member in value.items() if name != "cached"}
    if isinstance(value, list | np.ndarray):
        return [as_json(member) for member in (value.tolist() if isinstance(value, np.ndarray) else value)]
    return None if value != value else value


def codes_of(result):
    return [warning.code for warning in result.warnings]


def with_cache(cache, operation, **request):
    return pipeline.run(KINDS[operation](**request), Context(cache=cache))


def post(service, operation, headers=None, **request):
    if request.get("images") is not None:
        request["images"] = [base64.b64encode(image).decode() for image in request["images"]]
    content = json.dumps(request, default=lambda array: array.tolist())
    return service.http.post("/v1/" + operation.replace("_", "-"), content=content, headers=headers)


def over_client(service, operation, **request):
    with Client(service.target) as client:
        return getattr(client, operation)(**request)


def over_plain_grpc(service, operation, **request):
    """The form that grpcurl sends."""
    rpc = operation.title().replace("_", "")
    fields = {name: list(map(as_value, value)) if name in ROW_FIELDS else value for name, value in request.items()}
    with grpc.insecure_channel(service.target) as channel:
        try:
            response = getattr(LabelSieveServiceStub(channel), rpc)(getattr(pb, f"{rpc}Request")(**fields))
        except grpc.RpcError as failure:
            raise error_for(failure, service.target) from None
    return read_message(response, KINDS[operation].result_type)
