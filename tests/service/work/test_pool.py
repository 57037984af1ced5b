"""The queue and the workers, through a real service on one CPU."""

import asyncio
import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import numpy as np
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from labelsieve import filter_regression
from labelsieve_client import AsyncClient, Client, DeadlineExceededError, ResourceExhaustedError
from tests.support import samples
from tests.support.answers import as_json, over_client, post
from tests.support.programs import Service, wait_until
from tests.support.samples import QUICK_REQUEST, slow_request

ONE_CPU = {"OMP_NUM_THREADS": "1"}


@pytest.fixture(scope="module")
def small_service():
    with Service("--max-queue", 1, "--cache-mb", 0, "--max-memory-mb", 600, env=ONE_CPU) as running:
        yield running


@pytest.fixture
def service(small_service):
    wait_until(lambda: not small_service.metric("queue_running"))
    return small_service


@contextmanager
def slow_call(service, seed=0):
    """A REST request that is sent and never read. Its caller leaves with the block."""
    body = json.dumps(slow_request(seed), default=np.ndarray.tolist).encode()
    before = service.metric("queue_running") + service.metric("queue_waiting")
    with socket.create_connection(("127.0.0.1", service.http.base_url.port)) as caller:
        caller.sendall(
            b"POST /v1/estimate-noise HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        wait_until(lambda: service.metric("queue_running") + service.metric("queue_waiting") > before)
        yield caller


def working_worker(service):
    wait_until(lambda: any(worker.status() == psutil.STATUS_RUNNING for worker in service.workers()))
    return max(service.workers(), key=lambda worker: worker.status() == psutil.STATUS_RUNNING)


def test_a_full_queue_refuses_on_both_transports_while_health_and_small_requests_pass(service):
    with slow_call(service, 1), slow_call(service, 2), Client(service.target, retries=0) as client:
        refusal = post(service, "estimate_noise", **slow_request())
        assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "1")
        with pytest.raises(ResourceExhaustedError, match="queue is full"):
            client.estimate_noise(**slow_request())

        with grpc.insecure_channel(service.target) as channel, pytest.raises(grpc.RpcError) as busy:
            channel.unary_unary("/labelsieve.v1.LabelSieveService/EstimateNoise")(bytes(2**20))
        assert dict(busy.value.trailing_metadata())["grpc-retry-pushback-ms"] == "1000"

        assert client.estimate_noise(**QUICK_REQUEST).noise.tolist() == [0, 3]
        assert service.http.get("/readyz").status_code == 200
        with grpc.insecure_channel(service.target) as channel:
            assert health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1
        assert (service.metric("queue_running"), service.metric("queue_waiting")) == (1, 1)


def test_the_client_tries_a_busy_service_again(service):
    request = slow_request() | {"method": "ldnf", "self_test": False}
    refused = service.metric("requests_total", status="RESOURCE_EXHAUSTED")
    with ThreadPoolExecutor() as pool:
        with slow_call(service, 1), slow_call(service, 2):
            answer = pool.submit(over_client, service, "estimate_noise", **request)
            wait_until(lambda: service.metric("requests_total", status="RESOURCE_EXHAUSTED") > refused)
        assert len(answer.result().score) == len(request["labels"])


def test_a_stock_retry_policy_tries_a_busy_service_again(service):
    policy = {"maxAttempts": 5, "initialBackoff": "0.001s", "maxBackoff": "0.001s", "backoffMultiplier": 1}
    config = {
        "methodConfig": [{"name": [{}], "retryPolicy": policy | {"retryableStatusCodes": ["RESOURCE_EXHAUSTED"]}}]
    }
    options = [("grpc.service_config", json.dumps(config)), ("grpc.per_rpc_retry_buffer_size", 2**22)]
    refused = service.metric("requests_total", status="RESOURCE_EXHAUSTED")
    with grpc.insecure_channel(service.target, options) as channel:
        with slow_call(service, 1), slow_call(service, 2):
            call = channel.unary_unary("/labelsieve.v1.LabelSieveService/EstimateNoise").future(bytes(2**20))
            wait_until(lambda: service.metric("requests_total", status="RESOURCE_EXHAUSTED") > refused)
        assert "not a whole EstimateNoiseRequest" in call.details()


def test_work_stops_when_its_rest_caller_leaves(service):
    left = service.metric("requests_total", status="499")
    with slow_call(service):
        worker = working_worker(service)
    wait_until(lambda: not worker.is_running())
    assert service.metric("requests_total", status="499") == left + 1


def test_work_stops_when_its_deadline_passes(service):
    with Client(service.target, timeout=1.5) as client, ThreadPoolExecutor() as pool:
        call = pool.submit(client.estimate_noise, **slow_request())
        worker = working_worker(service)
        assert isinstance(call.exception(), DeadlineExceededError)
    wait_until(lambda: not worker.is_running())


def test_identical_requests_in_flight_compute_once_even_with_no_cache(service):
    features, labels, _ = samples.table(3000, wrong=9)
    misses = service.metric("cache_misses_total")

    async def twice():
        async with AsyncClient(service.target) as client:
            return await asyncio.gather(*(client.filter_regression(features, labels) for _ in range(2)))

    first, second = asyncio.run(twice())
    assert as_json(first) == as_json(second) and {first.cached, second.cached} == {True, False}
    assert service.metric("cache_misses_total") == misses + 1


def test_a_request_that_outgrows_the_memory_is_refused_and_the_service_lives(service):
    # Small as sent, but each column of categories becomes 64 columns of indicators.
    features = np.random.default_rng(0).integers(64, size=(5000, 300)).astype(str)
    with pytest.raises(ResourceExhaustedError, match="more memory"):
        over_client(service, "estimate_noise", features=features, labels=np.arange(5000.0))
    assert post(service, "estimate_noise", **QUICK_REQUEST).status_code == 200


def test_a_killed_worker_fails_its_own_request_alone(service):
    with slow_call(service) as caller:
        working_worker(service).kill()
        assert caller.recv(100).startswith(b"HTTP/1.1 500")
    post(service, "estimate_noise", **QUICK_REQUEST)
    idle = service.workers()
    for worker in idle:
        worker.kill()
    psutil.wait_procs(idle, 30)
    assert post(service, "estimate_noise", **QUICK_REQUEST).status_code == 200


def test_sigterm_turns_readiness_off_finishes_what_it_has_and_exits_with_zero():
    features, labels, _ = samples.table(12_000)
    with Service(env=ONE_CPU) as service, ThreadPoolExecutor() as pool:
        by_grpc = pool.submit(over_client, service, "estimate_noise", features=features, labels=labels)
        wait_until(lambda: service.metric("queue_running"))
        by_rest = pool.submit(post, service, "estimate_noise", features=features, labels=labels)
        wait_until(lambda: service.metric("queue_waiting"))
        workers = service.workers()
        for process in (service.process, *workers):  # as systemd does
            process.send_signal(signal.SIGTERM)

        wait_until(lambda: service.http.get("/readyz").status_code == 503)
        assert service.http.get("/healthz").status_code == 200
        assert post(service, "estimate_noise", **QUICK_REQUEST).status_code == 503
        assert as_json(by_grpc.result()) == as_json(by_rest.result().json())
        assert service.process.wait(60) == 0


def test_workers_do_not_outlive_a_killed_service():
    with Service(env=ONE_CPU) as service, slow_call(service):
        worker = working_worker(service)
        service.process.kill()
        wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_small_requests_that_are_slow_take_turns_with_quick_ones():
    features, labels, _ = samples.table(1500, wrong=9)
    request = {"features": features, "labels": labels, "self_test": True}
    with Service(env=ONE_CPU) as service, slow_call(service), ThreadPoolExecutor() as pool:
        slow = [pool.submit(over_client, service, "filter_regression", **request, seed=seed) for seed in (0, 0, 1)]
        wait_until(lambda: any(worker.status() == psutil.STATUS_STOPPED for worker in service.workers()))

        assert service.http.get("/v1/models").status_code == 200
        assert post(service, "estimate_noise", **QUICK_REQUEST).status_code == 200
        assert not any(call.done() for call in slow)
        assert [as_json(call.result()) for call in slow[:2]] == [as_json(filter_regression(**request))] * 2
