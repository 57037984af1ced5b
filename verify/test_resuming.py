"""A replica is killed half way through a long request. This is timed."""

import threading
import time

import numpy as np
import pytest

from labelsieve_client import Client
from tests.support import samples
from tests.support.answers import as_json
from tests.support.programs import Service


def numbers():
    """The first block's last models are always fitted again, so only a request of minutes gains much."""
    features, labels, _ = samples.table(2_500_000)
    labels[::200] += 10
    return "filter_regression", {"features": features, "labels": labels}


def classes():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(100_000, 20))
    return "detect_label_noise", {"features": features, "labels": (features[:, :5] * features[:, 5:10]).argmax(1)}


def images():
    pictures, labels, _ = samples.pictures(3000, wrong=30)
    return "detect_label_noise", {"images": pictures, "labels": labels, "model": "dino"}


@pytest.mark.parametrize("prepare", [numbers, classes, images])
def test_the_request_finishes_on_another_in_clearly_less_than_its_whole_time(prepare, redis_server, backbone_path):
    operation, request = prepare()
    options = ("--redis-url", redis_server.url, "--model-dir", backbone_path.parent)

    def timed(service):
        started = time.monotonic()
        with Client(service.target, retries=0) as client:
            return as_json(getattr(client, operation)(**request)), time.monotonic() - started

    with Service(*options) as first, Service(*options) as second:
        expected, whole = timed(first)
        redis_server.client.flushall()
        threading.Timer(whole / 2, first.process.kill).start()
        with pytest.raises(ConnectionError):
            timed(first)
        answer, rest = timed(second)
    print(f"\n{prepare.__name__}: {whole:.1f} s whole, and {rest:.1f} s after a kill half way")
    assert answer == expected and rest < 0.75 * whole
