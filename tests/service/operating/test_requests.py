import json
import logging

import grpc
import pytest

from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_client.v1.labelsieve_pb2_grpc import LabelSieveServiceStub
from labelsieve_service.operating.logs import JsonFormatter
from labelsieve_service.operating.requests import for_the_caller
from tests.support import samples
from tests.support.answers import over_client, post
from tests.support.samples import QUICK_REQUEST


def logged(service, request_id):
    [line] = [json.loads(line) for line in service.log.splitlines() if request_id in line]
    return line["transport"], line["operation"], line["status"]


def test_a_request_is_logged_under_the_id_that_its_caller_gets(service):
    offered = post(service, "estimate_noise", {"X-Request-ID": "job-17"}, **QUICK_REQUEST)
    assert offered.headers["x-request-id"] == "job-17"
    assert logged(service, "job-17") == ("rest", "estimate_noise", "200")

    unusable = post(service, "filter_regression", {"X-Request-ID": 'a "b"'})
    assert logged(service, unusable.headers["x-request-id"]) == ("rest", "filter_regression", "400")

    with grpc.insecure_channel(service.target) as channel, pytest.raises(grpc.RpcError) as refusal:
        LabelSieveServiceStub(channel).EstimateNoise(pb.EstimateNoiseRequest())
    request_id = dict(refusal.value.trailing_metadata())["x-request-id"]
    assert logged(service, request_id) == ("grpc", "estimate_noise", "INVALID_ARGUMENT")


def test_the_metrics_follow_the_requests(service):
    def figures():
        labels = {"operation": "filter_regression"}
        return [
            service.metric("requests_total", transport="grpc", status="OK", **labels),
            service.metric("request_duration_seconds_count", **labels),
            service.metric("cache_misses_total"),
            service.metric("cache_hits_total"),
            service.metric("rows_judged_total", **labels),
            service.metric("rows_flagged_total", **labels),
        ]

    features, labels, _ = samples.table(200, wrong=4, seed=71)
    before = figures()
    over_client(service, "filter_regression", features=features, labels=labels)
    post(service, "filter_regression", features=features, labels=labels)
    assert [now - then for now, then in zip(figures(), before, strict=True)] == [1, 2, 1, 1, 400, 8]


def test_a_fault_is_logged_by_its_place_and_never_by_its_message(caplog):
    try:
        float("private")
    except ValueError as error:
        shown = for_the_caller(error)
        logging.getLogger("library").exception("It failed.")
    lines = [JsonFormatter().format(record) for record in caplog.records]
    assert len(lines) == 2 and all("ValueError at operating/test_requests.py" in line for line in lines)
    assert "private" not in str(shown) + "".join(lines)
