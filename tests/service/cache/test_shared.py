import pickle
import signal

import numpy as np
import pytest

from labelsieve import filter_regression
from labelsieve_service.cache import shared
from labelsieve_service.cache.shared import RedisCache
from tests.support import samples
from tests.support.answers import as_json, over_client, post, with_cache
from tests.support.programs import Redis, Service, wait_until

FEATURES, LABELS, _ = samples.table(80, wrong=5)
REQUEST = {"features": FEATURES, "labels": LABELS}


@pytest.fixture(scope="module")
def expected():
    return as_json(filter_regression(**REQUEST))


def test_a_second_replica_answers_from_the_firsts_entries(redis_server, model_dir, expected):
    options = ("--redis-url", redis_server.url, "--model-dir", model_dir)
    images, labels, _ = samples.pictures(4)
    detection = {"labels": labels, "images": images, "model": "shapes"}
    with Service(*options) as first, Service(*options) as second:
        assert not over_client(first, "estimate_noise", **REQUEST).cached
        assert not over_client(first, "detect_label_noise", **detection).cached
        answer = post(second, "filter_regression", **REQUEST).json()

        assert answer["cached"] and as_json(answer) == expected
        assert over_client(second, "detect_label_noise", **detection).cached
    assert all(0 < redis_server.client.ttl(key) <= 86400 for key in redis_server.client.scan_iter())


RUBBISH = {
    "text": lambda client, key: client.set(key, "rubbish"),
    "cut short": lambda client, key: client.set(key, client.get(key)[:-8]),
    "one number changed": lambda client, key: client.setrange(key, 500, bytes(8)),
    "pickle": lambda client, key: client.set(key, pickle.dumps(np.zeros((80, 5)))),
    "another key's entry": lambda client, key: client.set(key, client.get(shared.KEY_PREFIX + "other")),
    "a list": lambda client, key: (client.delete(key), client.rpush(key, 1)),
}


@pytest.mark.parametrize("kind", RUBBISH)
def test_rubbish_is_a_miss_and_is_replaced(redis_server, expected, kind):
    cache = RedisCache(redis_server.url, 60)
    with_cache(cache, "filter_regression", **REQUEST)
    [key] = redis_server.client.keys()
    cache.write({"other": np.zeros((80, 5))})
    RUBBISH[kind](redis_server.client, key)

    result = with_cache(cache, "filter_regression", **REQUEST)

    assert not result.cached and as_json(result) == expected
    assert with_cache(cache, "filter_regression", **REQUEST).cached


@pytest.mark.parametrize("fault", [signal.SIGSTOP, signal.SIGKILL], ids=["hung", "down"])
def test_the_answer_is_the_same_without_redis_and_caching_resumes_with_it(redis_server, expected, fault, monkeypatch):
    monkeypatch.setattr(shared, "REST_SECONDS", 0.1)
    cache = RedisCache(redis_server.url, 60)
    with_cache(cache, "filter_regression", **REQUEST)
    redis_server.process.send_signal(fault)

    result = with_cache(cache, "filter_regression", **REQUEST)

    assert not result.cached and as_json(result) == expected
    redis_server.__exit__()
    with Redis(redis_server.port):
        wait_until(lambda: with_cache(cache, "filter_regression", **REQUEST).cached)


def test_an_oversized_entry_is_not_stored(redis_server, monkeypatch):
    monkeypatch.setattr(shared, "MAX_ENTRY_BYTES", 100)
    RedisCache(redis_server.url, 60).write({"small": np.zeros(2), "large": np.zeros(200)})
    assert redis_server.client.keys() == [b"labelsieve:1:small"]
