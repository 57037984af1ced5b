import pickle
import signal
import socket
import threading
import time
from contextlib import contextmanager, suppress

import numpy as np
import pytest

from labelsieve import filter_regression
from labelsieve_service.cache import shared
from labelsieve_service.cache.shared import RedisCache, RedisLink
from labelsieve_service.operating import metrics
from tests.support import samples
from tests.support.answers import as_json, over_client, post, with_cache
from tests.support.programs import Redis, Service, redis_cluster, wait_until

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
    cache = RedisCache(RedisLink(redis_server.url), 60)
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
    cache = RedisCache(RedisLink(redis_server.url), 60)
    with_cache(cache, "filter_regression", **REQUEST)
    redis_server.process.send_signal(fault)

    result = with_cache(cache, "filter_regression", **REQUEST)

    assert not result.cached and as_json(result) == expected
    redis_server.__exit__()
    with Redis(redis_server.port):
        wait_until(lambda: with_cache(cache, "filter_regression", **REQUEST).cached)


def test_an_oversized_entry_is_not_stored(redis_server, monkeypatch):
    monkeypatch.setattr(shared, "MAX_ENTRY_BYTES", 100)
    RedisCache(RedisLink(redis_server.url), 60).write({"small": np.zeros(2), "large": np.zeros(200)})
    assert redis_server.client.keys() == [b"labelsieve:1:small"]


def failures():
    return metrics.REDIS_FAILURES.collect()[0].samples[0].value


@contextmanager
def slow_link(port, bytes_a_second):
    """Yields the port of a proxy for one connection."""

    def pump(source, sink):
        with suppress(OSError):
            while piece := source.recv(2**16):
                time.sleep(len(piece) / bytes_a_second)
                sink.sendall(piece)

    def serve():
        with listener.accept()[0] as caller:
            threading.Thread(target=pump, args=(caller, upstream), daemon=True).start()
            pump(upstream, caller)

    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(("127.0.0.1", port)) as upstream:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]


def test_an_entry_that_takes_longer_than_one_exchange_may_is_written_and_read(redis_server):
    array, before = np.arange(3e6), failures()
    with slow_link(redis_server.port, array.nbytes / (2 * shared.WAIT_SECONDS)) as port:
        cache = RedisCache(RedisLink(f"redis://127.0.0.1:{port}"), 60)
        cache.write({"large": array})
        assert np.array_equal(cache.read(["large"])[0], array) and failures() == before
    assert 0 < redis_server.client.ttl(shared.KEY_PREFIX + "large") <= 60


@pytest.mark.parametrize("refusing", [("CONFIG", "SET", "maxmemory", 1), ("ACL", "SETUSER", "default", "-@write")])
def test_a_refused_write_is_counted_and_reading_goes_on(redis_server, refusing):
    cache, before = RedisCache(RedisLink(redis_server.url), 60), failures()
    cache.write({"old": np.ones(1)})
    redis_server.client.execute_command(*refusing)
    cache.write({"new": np.ones(1)})
    assert cache.read(["old", "new"]) == [1, None] and failures() == before + 1


def test_a_cluster_is_used_through_any_of_its_nodes(tmp_path, model_dir, expected):
    images, labels, _ = samples.pictures(30)
    detection = {"labels": labels, "images": images, "model": "shapes"}
    with redis_cluster(tmp_path) as nodes:
        with_cache(RedisCache(RedisLink(nodes[0].url), 60), "filter_regression", **REQUEST)
        with Service("--redis-url", nodes[1].url, "--model-dir", model_dir) as service:
            answer = post(service, "filter_regression", **REQUEST).json()
            assert answer["cached"] and as_json(answer) == expected
            assert [over_client(service, "detect_label_noise", **detection).cached for _ in range(2)] == [False, True]
            assert not service.metric("redis_failures_total") and all(node.client.dbsize() for node in nodes)

            RedisCache(RedisLink(nodes[2].url), 60).write({"large": (large := np.arange(3e5))})
            assert np.array_equal(RedisCache(RedisLink(nodes[0].url), 60).read(["large"])[0], large)
            nodes[0].process.kill()
            assert over_client(service, "detect_label_noise", **detection).score.shape == (30,)


def test_a_replica_with_other_kernels_uses_none_of_the_entries(redis_server):
    found = np.show_config("dicts")["SIMD Extensions"]["found"]
    with_cache(RedisCache(RedisLink(redis_server.url), 60), "filter_regression", **REQUEST)
    with Service("--redis-url", redis_server.url, env={"NPY_DISABLE_CPU_FEATURES": " ".join(found)}) as other:
        assert [post(other, "filter_regression", **REQUEST).json()["cached"] for _ in range(2)] == [False, True]
