import grpc
import pytest
from google.protobuf.struct_pb2 import Value
from grpc_health.v1 import health_pb2, health_pb2_grpc

from labelsieve_client.metadata import PROGRESS_SERVICE_NAME, SERVICE_NAME
from labelsieve_client.packing import pack
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_client.v1.labelsieve_pb2_grpc import LabelSieveServiceStub
from tests.support.samples import slow_request


@pytest.fixture
def channel(service):
    with grpc.insecure_channel(service.target) as opened:
        yield opened


@pytest.mark.parametrize("name", ["", "labelsieve.v1.LabelSieveService"])
def test_health_says_serving(channel, name):
    response = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=name))
    watched = next(health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest(service=name)))
    assert response.status == watched.status == response.SERVING


def test_health_knows_its_services_by_name(channel):
    health, other = health_pb2_grpc.HealthStub(channel), health_pb2.HealthCheckRequest(service="other")
    assert health.Check.future(other).code() == grpc.StatusCode.NOT_FOUND
    assert next(health.Watch(other)).status == health_pb2.HealthCheckResponse.SERVICE_UNKNOWN
    statuses = health.List(health_pb2.HealthListRequest()).statuses
    assert {name: one.status for name, one in statuses.items()} == dict.fromkeys(
        ["", SERVICE_NAME, PROGRESS_SERVICE_NAME], 1
    )


def test_a_caller_that_pings_often_keeps_its_long_call(service):
    options = [("grpc.keepalive_time_ms", 100), ("grpc.http2.max_pings_without_data", 0)]
    request = slow_request()
    message = pb.EstimateNoiseRequest(
        packed_features=[pack(request["features"])], packed_labels=pack(request["labels"])
    )
    with grpc.insecure_channel(service.target, options) as channel:
        call = LabelSieveServiceStub(channel).EstimateNoise.future(message, timeout=4)
        assert call.code() in (grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.OK)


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
