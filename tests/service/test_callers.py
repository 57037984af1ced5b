"""Callers that are silent, slow or refused, on real sockets. None may cost another its answer."""

import http.client
import json
import resource
import signal
import socket
import ssl
import threading
import urllib.error
import urllib.request
from contextlib import ExitStack, closing, suppress
from functools import partial

import grpc
import numpy as np
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

from labelsieve_client.metadata import SIZE
from labelsieve_client.packing import pack
from labelsieve_client.v1 import labelsieve_pb2 as pb
from tests.support.answers import over_client, over_plain_grpc, post
from tests.support.programs import Service, wait_until
from tests.support.samples import QUICK_REQUEST, slow_request

MIB = 2**20
ESTIMATE = "/labelsieve.v1.LabelSieveService/EstimateNoise"
HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes.fromhex("000000 04 00 00000000")


@pytest.fixture(scope="module")
def tight():
    """It holds 200 MiB of bodies and answers, and may open 512 files."""
    with Service(
        "--max-memory-mb", 800, preexec_fn=partial(resource.setrlimit, resource.RLIMIT_NOFILE, (512, 512))
    ) as running:
        yield running


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


def connected(stack, address, sent=b""):
    caller = stack.enter_context(socket.create_connection(("127.0.0.1", address.rpartition(":")[2]), timeout=30))
    caller.sendall(sent)
    return caller


def head(size):
    return b"POST /v1/estimate-noise HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % size


def read_to_the_end(caller):
    pieces = []
    with suppress(ConnectionResetError):
        while piece := caller.recv(MIB):
            pieces.append(piece)
    return b"".join(pieces)


def stalled_call(stack, channel, method, **options):
    stack.callback((sent := threading.Event()).set)
    return channel.stream_unary(method).future(iter(sent.wait, True), **options)


def padded(size):
    return json.dumps(QUICK_REQUEST).encode().ljust(size)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1234", "Origin": "http://localhost:1234"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_with_no_key_it_answers_no_other_site(tight, headers, status):
    assert post(tight, "estimate_noise", headers, **QUICK_REQUEST).status_code == status
    assert tight.http.get("/", headers=headers).status_code == status


def test_when_open_on_purpose_it_has_any_name_and_still_answers_no_other_sites_page():
    with Service("--allow-unauthenticated") as service:
        origins = ("https://sieve.example", "https://other.example")
        answers = [service.http.get("/v1/models", headers={"Host": "sieve.example", "Origin": one}) for one in origins]
    assert [answer.status_code for answer in answers] == [200, 403]


def test_a_refusal_reaches_a_client_that_sends_all_before_it_reads(stack):
    options = ("--api-key", "key", "--max-request-mb", 40, "--max-queue", 0)
    service = stack.enter_context(Service(*options, env={"OMP_NUM_THREADS": "1"}))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def status_of(body, key="key", path="estimate-noise"):
        request = urllib.request.Request(f"{service.url}/v1/{path}", body, {"Authorization": f"Bearer {key}"})
        with pytest.raises(urllib.error.HTTPError) as refusal:
            opener.open(request)
        return json.load(refusal.value)["status"]

    assert status_of(bytes(30 * MIB), key="wrong") == 401
    assert status_of(bytes(30 * MIB), path="nothing") == 404
    assert status_of(bytes(60 * MIB)) == status_of(iter([bytes(MIB)] * 80)) == 413
    slow = json.dumps(slow_request(), default=np.ndarray.tolist).encode()
    connected(stack, service.url, head(len(slow))[:-2] + b"Authorization: Bearer key\r\n\r\n" + slow)
    wait_until(lambda: service.metric("queue_running"))
    assert status_of(bytes(30 * MIB)) == 429


def test_connections_that_go_silent_are_closed(tight, stack, tmp_path):
    trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "pair.pem")
    secure = stack.enter_context(Service("--tls-cert", pem, "--tls-key", pem, verify=False))
    whole = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
    callers = [connected(stack, address) for one in (tight, secure) for address in (one.url, one.target)]
    callers += [connected(stack, tight.url, whole[:-2]), connected(stack, tight.target, HTTP2_PREFACE)]
    callers += [connected(stack, tight.url, head(2000 * MIB)), again := connected(stack, tight.url, whole)]
    wait_until(lambda: b'"ok"' in again.recv(1000))
    again.sendall(b"GET")
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.check_hostname, trust.verify_mode = False, ssl.CERT_NONE
    callers.append(stack.enter_context(trust.wrap_socket(connected(stack, secure.url))))
    half_sent = connected(stack, tight.url, head(100) + b"{")

    for caller in callers:
        read_to_the_end(caller)
    assert read_to_the_end(half_sent).startswith(b"HTTP/1.1 408")
    assert '"level":"error"' not in tight.log + secure.log


def test_more_silent_connections_than_it_has_files_stop_nobody(tight, stack):
    for address in (tight.url, tight.target):
        for _ in range(400):
            connected(stack, address)
    caller = stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", tight.http.base_url.port, timeout=15)))
    caller.request("POST", "/v1/estimate-noise", padded(0))
    assert caller.getresponse().status == 200


def test_a_stated_size_takes_no_room_from_others(tight, stack):
    channel = stack.enter_context(grpc.insecure_channel(tight.target))
    for _ in range(4):
        connected(stack, tight.url, head(199 * MIB))
        stalled_call(stack, channel, ESTIMATE, metadata=[(SIZE, str(199 * MIB))])
    check = stalled_call(stack, channel, "/grpc.health.v1.Health/Check")

    assert health_pb2.HealthCheckResponse.FromString(check.result(30)).status == 1
    assert tight.http.post("/v1/estimate-noise", content=padded(20 * MIB)).status_code == 200
    assert over_plain_grpc(tight, "estimate_noise", **QUICK_REQUEST).noise.tolist() == [0, 3]


def test_a_body_that_has_stalled_gives_its_room_to_one_that_moves(tight, stack):
    stalled = connected(stack, tight.url, head(199 * MIB) + bytes(190 * MIB))
    wait_until(lambda: tight.metric("queue_bytes") == 190 * MIB)
    wait_until(lambda: tight.http.post("/v1/estimate-noise", content=padded(20 * MIB)).status_code == 200, 10)
    assert stalled.recv(100).startswith(b"HTTP/1.1 429")


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_answers_that_nobody_reads_are_counted_and_then_dropped(tight, stack, transport):
    labels = np.random.default_rng(0).integers(1, 9, 400_000)
    request = {"labels": labels, "predictions": labels / 7, "method": "ldnf"}
    body = json.dumps(request, default=np.ndarray.tolist).encode()
    packed = {f"packed_{name}": pack(request[name]) for name in ("labels", "predictions")}
    message = pb.EstimateNoiseRequest(**packed, method="ldnf").SerializeToString()
    wait_until(lambda: not tight.metric("queue_bytes"))
    held, unread = [], []
    for _ in range(10):
        ended = tight.metric("requests_total")
        if transport == "rest":
            connected(stack, tight.url, head(len(body)) + body)
        else:
            channel = stack.enter_context(grpc.insecure_channel(tight.target, [("grpc.use_local_subchannel_pool", 1)]))
            unread.append(channel.unary_stream(ESTIMATE)(message))
        wait_until(lambda ended=ended: tight.metric("requests_total") > ended)
        held.append(tight.metric("queue_bytes"))

    assert held[0] > 25 * MIB and held[-1] < 8 * held[0]
    wait_until(lambda: tight.http.post("/v1/estimate-noise", content=padded(150 * MIB)).status_code == 200, 10)
    assert over_client(tight, "estimate_noise", **QUICK_REQUEST).noise.tolist() == [0, 3]
    assert tight.metric("queue_bytes") < 50 * MIB and '"level":"error"' not in tight.log
    if unread:
        with pytest.raises(grpc.RpcError) as dropped:
            list(unread[0])
        assert dropped.value.code() == grpc.StatusCode.UNAVAILABLE


def test_callers_with_nothing_to_say_do_not_hold_up_a_stop(stack):
    service = stack.enter_context(Service())
    channel = stack.enter_context(grpc.insecure_channel(service.target))
    call = stalled_call(stack, channel, ESTIMATE)
    stalled_call(stack, channel, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
    half_sent = connected(stack, service.url, head(100) + b"{")
    connected(stack, service.url), connected(stack, service.target, HTTP2_PREFACE)
    watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
    assert (first := next(watch)).status == first.SERVING
    wait_until(lambda: service.metric("queue_bytes"))

    service.process.send_signal(signal.SIGTERM)

    assert [one.status for one in watch] == [first.NOT_SERVING]
    assert call.code() == grpc.StatusCode.UNAVAILABLE and half_sent.recv(100).startswith(b"HTTP/1.1 503")
    assert service.process.wait(19) == 0 and '"level":"error"' not in service.log
