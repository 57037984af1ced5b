import grpc
import pytest
from google.protobuf.struct_pb2 import Value
from grpc_health.v1 import health_pb2, health_pb2_grpc

from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_client.v1.labelsieve_pb2_grpc import LabelSieveServiceStub


@pytest.fixture
def channel(service):
    with grpc.insecure_channel(service.target) as opened:
        yield opened


@pytest.mark.parametrize("name", ["", "labelsieve.v1.LabelSieveService"])
def test_health_says_serving(channel, name):
    response = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=name))
    watched = next(health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest(service=name)))
    assert response.status == watched.status == response.SERVING


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"packed_labels": {"shape": [1], "data": bytes(8)}}, "no type"),
        ({"packed_labels": {"type": "DATA_TYPE_FLOAT64", "shape": [2], "data": bytes(8)}}, "8 bytes"),
        (
            {"packed_labels": {"type": "DATA_TYPE_INT32", "shape": [1], "data": b"\7\0\0\0", "dictionary": [Value()]}},
            "dictionary",
        ),
        ({"labels": [Value()], "packed_labels": {"type": "DATA_TYPE_INT32", "shape": [0]}}, "both set"),
    ],
)
def test_a_malformed_packed_array_is_refused(channel, fields, cause):
    with pytest.raises(grpc.RpcError) as refusal:
        LabelSieveServiceStub(channel).EstimateNoise(pb.EstimateNoiseRequest(**fields))
    assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT and cause in refusal.value.details()
