"""Progress over the wire, and going on from the parts that a request left in Redis."""

import asyncio
import base64
import itertools
import json

import numpy as np
import pytest

from labelsieve import filter_regression
from labelsieve_client import AsyncClient, Client, parts
from tests.support import samples
from tests.support.answers import as_json, post
from tests.support.programs import Service, wait_until

EVENTS = {"Accept": "text/event-stream"}


def request_of(rows, seed):
    features, labels, _ = samples.table(rows, wrong=20, seed=seed)
    return {"features": features, "labels": labels}


def events_in(response):
    assert (response.status_code, response.headers["content-type"]) == (200, "text/event-stream")
    blocks = (block.split("\n") for block in response.text.split("\n\n")[:-1])
    return [(name.removeprefix("event: "), data.removeprefix("data: ")) for name, data in blocks]


def check_moves_on(told):
    stages = {name: [one[1] for one in group] for name, group in itertools.groupby(told, lambda one: one[0])}
    assert all(shares == sorted(shares) for shares in stages.values())
    assert any(0 < share < 1 for _, share in told)


def test_rest_streams_progress_and_then_the_answer(service):
    request = request_of(6000, seed=91)
    *progress, (name, data) = events_in(post(service, "filter_regression", EVENTS, **request))
    assert name == "result" and as_json(json.loads(data)) == as_json(
        post(service, "filter_regression", **request).json()
    )
    check_moves_on([tuple(json.loads(data).values()) for _, data in progress])


def test_a_problem_and_a_download_end_a_stream_too(service):
    name, data = events_in(post(service, "estimate_noise", EVENTS, labels=[1]))[-1]
    assert (name, json.loads(data)) == ("problem", post(service, "estimate_noise", labels=[1]).json())

    form = {"files": {"file": service.http.get("/sample.csv").content}, "data": {"label": "bmi", "download": "kept"}}
    name, data = events_in(service.http.post("/v1/filter-regression", headers=EVENTS, **form))[-1]
    assert (name, base64.b64decode(data)) == ("file", service.http.post("/v1/filter-regression", **form).content)


@pytest.mark.parametrize("kind", [Client, AsyncClient])
def test_the_client_tells_progress(service, kind):
    told, request = [], request_of(6000, seed=92 + (kind is Client))

    async def call():
        client = kind(service.target, progress=lambda stage, done, total: told.append((stage, done / total)))
        for step in (lambda: client.filter_regression(**request), client.close):
            if asyncio.iscoroutine(outcome := step()):
                await outcome

    asyncio.run(call())
    check_moves_on(told)


def test_the_client_counts_the_images_that_it_has_sent(service, monkeypatch):
    monkeypatch.setattr(parts, "CHUNK_IMAGES", 2)
    (images, labels, _), told = samples.pictures(20), []
    with Client(service.target, progress=lambda *steps: told.append(steps)) as client:
        client.detect_label_noise(labels, images=images, model="shapes")
    assert told[:4] == [("Embedding images", done, 20) for done in (0, 8, 16, 20)]


def test_work_stops_when_the_reader_of_its_events_leaves(service):
    body = json.dumps(samples.slow_request(), default=np.ndarray.tolist)
    with service.http.stream("POST", "/v1/estimate-noise", content=body, headers=EVENTS) as response:
        lines = response.iter_lines()
        assert next(lines) == "event: progress" and service.metric("queue_running")
        lines.close()
    wait_until(lambda: not service.metric("queue_running"), 5)
    assert '"level":"error"' not in service.log


def test_another_replica_goes_on_from_the_parts_of_a_killed_one_to_the_same_answer(redis_server):
    request, kept = request_of(15_000, seed=0), set()
    with Service("--redis-url", redis_server.url) as first, Service("--redis-url", redis_server.url) as second:

        def kill_midway(stage, done, total):
            if not kept and done > total / 2 and redis_server.client.dbsize():
                first.process.kill()
                kept.update(redis_server.client.keys())
                redis_server.client.config_resetstat()
                raise InterruptedError

        with Client(first.target, progress=kill_midway) as client, pytest.raises(InterruptedError):
            client.filter_regression(**request)
        with Client(second.target) as client:
            result = client.filter_regression(**request)

    assert not result.cached and as_json(result) == as_json(filter_regression(**request))
    assert redis_server.client.info("stats")["keyspace_hits"] >= len(kept) > 1
    assert all(0 < redis_server.client.ttl(key) <= 3600 for key in kept)
