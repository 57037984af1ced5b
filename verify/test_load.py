"""Overload, the limits at their default sizes, and the largest table that must fit. These are timed."""

import asyncio
import gzip
import io
import os
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import httpx
import numpy as np
import orjson
import pyarrow.csv
import pyarrow.parquet
import pytest
from google.protobuf.struct_pb2 import Value
from grpc_health.v1 import health_pb2, health_pb2_grpc
from PIL import Image

from labelsieve_client.v1 import labelsieve_pb2 as pb
from tests.support import samples
from tests.support.answers import over_client, post
from tests.support.programs import ROOT, Service

MIB = 2**20


@contextmanager
def watched(service, seconds=1):
    """Polls health on both transports and a small request. Yields the worst of each, and of the memory."""
    worst, done = Counter(), threading.Event()

    def poll():
        with grpc.insecure_channel(service.target) as channel:
            checks = {
                "http": lambda: service.http.get("/readyz").raise_for_status(),
                "grpc": lambda: health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()),
                "small": lambda: post(service, "estimate_noise", **samples.QUICK_REQUEST).raise_for_status(),
            }
            while not done.wait(0.1):
                for name, check in checks.items():
                    started = time.monotonic()
                    check()
                    worst[name] = max(worst[name], round(time.monotonic() - started, 3))
                worst["MiB"] = max(worst["MiB"], round(service.metric("memory_bytes") / MIB))

    with ThreadPoolExecutor(1) as pool:
        polling = pool.submit(poll)
        try:
            yield worst
        finally:
            done.set()
        polling.result()
    print(f"\nThe worst seconds and memory: {dict(worst)}")
    assert 0 < max(worst["http"], worst["grpc"], worst["small"]) < seconds


def test_at_ten_times_its_capacity_it_sheds_load_stays_healthy_and_recovers():
    features, labels, _ = samples.table(20_000)
    rest = orjson.dumps({"features": features, "labels": labels, "method": "ldnf"}, option=orjson.OPT_SERIALIZE_NUMPY)

    async def offer(count, seconds):
        async with httpx.AsyncClient(base_url=service.url, timeout=120, limits=httpx.Limits(), trust_env=False) as http:

            async def send(seed):
                await asyncio.sleep(seconds * seed / count)
                answer = await http.post("/v1/estimate-noise", content=b'{"seed":%d,' % seed + rest[1:])
                return answer.status_code, answer.headers.get("retry-after")

            return Counter(await asyncio.gather(*map(send, range(count))))

    def timed_burst():
        started = time.monotonic()
        assert asyncio.run(offer(24, 0)) == {(200, None): 24}
        return 24 / (time.monotonic() - started)

    with Service("--cache-mb", 0, env={"OMP_NUM_THREADS": "1"}) as service:
        capacity = max(timed_burst(), timed_burst())
        with watched(service):
            answers = asyncio.run(offer(round(10 * capacity * 15), 15))
        after = timed_burst()
    print(f"Capacity: {capacity:.1f} a second before, {after:.1f} after. Answers at ten times that: {answers}")
    assert set(answers) == {(200, None), (429, "1")} and answers[429, "1"] > answers[200, None] > 0.3 * capacity * 15
    assert after > 0.7 * capacity


def test_bursts_of_large_messages_of_unstated_size_leave_the_memory_as_it_was():
    def send(size):
        with grpc.insecure_channel(service.target, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            return channel.unary_unary("/labelsieve.v1.LabelSieveService/EstimateNoise").future(junk[:size]).code()

    junk = bytes(120 * MIB)
    with Service("--max-memory-mb", 512) as service, ThreadPoolExecutor(12) as pool:
        before = service.metric("memory_bytes") / MIB
        with watched(service, seconds=5) as worst:  # the copying in this process delays its own checks
            codes = Counter(pool.map(send, [12 * MIB, 40 * MIB, 120 * MIB] * 72))
        features, labels, _ = samples.table(500)
        assert post(service, "estimate_noise", features=features, labels=labels).status_code == 200
        time.sleep(2)
        assert '"level":"error"' not in service.log
        print(f"{codes}; {before:.0f} MiB before and {(after := service.metric('memory_bytes') / MIB):.0f} after")
    assert set(codes) <= {grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.RESOURCE_EXHAUSTED}
    assert worst["MiB"] < 512 / 0.8 and after < before + 200


@pytest.fixture(scope="module")
def capped(model_dir):
    """The default limits, in processes that the system holds to 1.5 GB each."""
    with Service("--model-dir", model_dir, wrapper=["prlimit", f"--data={1500 * MIB}"]) as running:
        post(running, "estimate_noise", **samples.QUICK_REQUEST)
        yield running


def listed(item, count):
    return b"[" + (item + b",") * (count - 1) + item + b"]"


def parquet_of(rows, columns):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({str(at): pyarrow.nulls(rows) for at in range(columns)}), content)
    return content.getvalue()


def as_json(content, path="estimate-noise", **headers):
    def send(service):
        return service.http.post(f"/v1/{path}", content=content, headers=headers).json()

    return send


def as_upload(content):
    return lambda service: service.http.post("/v1/table-columns", files={"file": content}).json()


def as_grpc(rpc, compression=None, **fields):
    content = getattr(pb, f"{rpc}Request")(**fields).SerializeToString()

    def send(service):
        with grpc.insecure_channel(service.target) as channel:
            try:
                method = channel.unary_unary(f"/labelsieve.v1.LabelSieveService/{rpc}")
                return getattr(pb, f"{rpc}Response").FromString(method(content, compression=compression))
            except grpc.RpcError as refusal:
                return refusal.details()

    return send


def packed(array, **more):
    return {"type": "DATA_TYPE_INT32", "shape": array.shape, "data": array.astype("<i4").tobytes(), **more}


def by_its_header(service):
    with socket.create_connection(("127.0.0.1", service.http.base_url.port)) as caller:
        caller.sendall(b"POST /v1/estimate-noise HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000000\r\n\r\n")
        return caller.recv(1000)


def with_categories(count):
    texts = orjson.dumps([str(number) for number in range(count)])
    return as_json(b'{"labels":%s,"features":%s}' % (listed(b"1", count), texts))


PAST_A_LIMIT = {
    "bytes": ("413", lambda: by_its_header),
    "gzip body": ("1024 MiB", lambda: as_json(gzip.compress(bytes(1100 * MIB), 1), **{"Content-Encoding": "gzip"})),
    "gzip file": ("1,024 MiB", lambda: as_upload(gzip.compress(bytes(1100 * MIB), 1))),
    "rows in JSON": ("--max-rows", lambda: as_json(b'{"features":%s}' % listed(b"[]", 20_000_000))),
    "rows in a file": ("--max-rows", lambda: as_upload(b"1\n" * 21_000_000)),
    "packed rows": ("--max-rows", lambda: as_grpc("EstimateNoise", packed_labels=packed(np.zeros(10_000_001)))),
    "plain rows": ("--max-rows", lambda: as_grpc("EstimateNoise", labels=[Value()] * 10_000_001)),
    "columns": ("--max-columns", lambda: as_json(b'{"features":[%s]}' % listed(b"0", 30_000_000))),
    "cells in a file": ("cells", lambda: as_upload(parquet_of(1_000_000, 300))),
    "cells in JSON": (
        "--max-cells",
        lambda: as_json(
            b'{"labels":%s,"features":[%s%s]}' % (listed(b"1", 50_000), listed(b"0", 90_000), b",null" * 49_999)
        ),
    ),
    "categories": ("--max-categories", lambda: with_categories(1_200_001)),
    "classes": (
        "5000 classes",
        lambda: as_grpc(
            "DetectLabelNoise",
            packed_labels=packed(np.arange(200_000) % 5001),
            packed_features=[packed(np.arange(200_000))],
        ),
    ),
    "characters": (
        "--max-characters",
        lambda: as_grpc("DetectLabelNoise", labels=[{"string_value": "a"}], texts=[{"string_value": "a" * 10_000_001}]),
    ),
    "texts": ("--max-rows", lambda: as_json(b'{"texts":%s}' % listed(b'""', 20_000_000), "detect-label-noise")),
    "tags": (
        "--max-classes",
        lambda: as_json(
            orjson.dumps({"labels": [[str(at), "a"] for at in range(6000)] * 3, "features": [0, 1] * 9000}),
            "detect-label-noise",
        ),
    ),
    "votes": (
        "--max-rows",
        lambda: as_grpc(
            "DetectLabelNoise", packed_labels=packed(np.zeros(9)), packed_items=packed(np.zeros(10_000_001))
        ),
    ),
    "images": ("--max-images", lambda: as_json(b'{"images":%s}' % listed(b'"AAAA"', 200_001), "detect-label-noise")),
    "pixels": (
        "120,000,000 pixels",
        lambda: as_grpc(
            "DetectLabelNoise",
            labels=[{"string_value": "disc"}],
            model="shapes",
            images=[samples.encoded(Image.new("1", (12_000, 12_000)))],
        ),
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_each_limit_refuses_within_a_second_under_a_memory_cap(capped, name):
    cause, prepare = PAST_A_LIMIT[name]
    send = prepare()
    started = time.monotonic()
    refusal = str(send(capped))
    print(f"\n{name}: {(seconds := time.monotonic() - started):.2f} s")
    assert cause in refusal and seconds < 1


@pytest.mark.parametrize(("form", "method", "gib"), [("grpc", "ldnf", 4), ("json", "auto", 4), ("csv", "ldnf", 2.5)])
def test_a_million_rows_of_twenty_columns_fit_the_stated_memory(form, method, gib):
    rng = np.random.default_rng(0)
    features = rng.uniform(size=(1_000_000, 3)) @ rng.normal(size=(3, 20))
    labels = features[:, 0] + rng.normal(0, 0.05, len(features))
    labels[:1000] += 9
    if form == "json":
        request = {"features": features, "labels": labels, "method": method}
        body = {"content": orjson.dumps(request, option=orjson.OPT_SERIALIZE_NUMPY)}
    elif form == "csv":
        table = pyarrow.table({"label": labels, **{f"x{at}": column for at, column in enumerate(features.T)}})
        pyarrow.csv.write_csv(table, content := io.BytesIO())
        body = {"files": {"file": content}, "data": {"label": "label", "method": method}}

    with Service("--max-memory-mb", int(0.8 * 1024 * gib), "--max-request-mb", 512) as service, watched(service):
        if form == "grpc":
            keep = over_client(service, "filter_regression", features=features, labels=labels, method=method).keep
        else:
            answer = service.http.post("/v1/filter-regression", timeout=1800, **body)
    keep = keep if form == "grpc" else np.array(answer.raise_for_status().json()["keep"])
    assert keep[:1000].mean() < 0.01 and keep[1000:].mean() > (0.999 if method == "auto" else 0.7)


def test_many_more_generated_requests_find_no_failure():
    command = [sys.executable, "-m", "pytest", "-q", "tests/service/test_any_request.py"]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"LABELSIEVE_EXAMPLES": "500"}, check=True)
