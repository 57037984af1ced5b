"""Three replicas and one Redis, through 10,000 requests and five faults."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np

import labelsieve
from labelsieve_client import Client, InvalidInputError
from tests.support import samples
from tests.support.answers import as_json
from tests.support.programs import Redis, Service, wait_until

REQUESTS, CALLERS, SEEDS = 10_000, 6, 40


def mixed_requests(seed):
    """Each with its share of the traffic."""
    features, labels, _ = samples.table(60 + 5 * seed, wrong=4, seed=seed)
    probabilities, classes, _ = samples.predictions(200, wrong=10, seed=seed)
    images, names, _ = samples.pictures(6, wrong=1, seed=seed)
    large = samples.table(12_000, wrong=100, seed=seed)
    (texts, topics, _), (points, tags, _) = samples.tickets(60 + seed, wrong=2), samples.tagged(60 + seed, wrong=2)
    votes = samples.votes(20 + seed)
    return [
        (1, "filter_regression", {"features": features, "labels": labels}),
        (3, "estimate_noise", {"features": features, "labels": labels, "method": "ldnf"}),
        (1, "filter_regression", {"features": large[0], "labels": large[1], "method": "cdf"}),
        (2, "detect_label_noise", {"labels": classes, "probabilities": probabilities}),
        (0.2, "detect_label_noise", {"labels": classes, "features": probabilities}),
        (2, "detect_label_noise", {"labels": names, "images": images, "model": "shapes"}),
        (0.3, "detect_label_noise", {"labels": topics, "texts": texts, "explain": True}),
        (0.3, "detect_label_noise", {"labels": tags, "features": points}),
        (0.3, "detect_label_noise", {"labels": votes.label, "items": votes.item, "sources": votes.annotator}),
        (0.3, "filter_regression", {"features": features, "labels": labels, "reference": np.arange(len(labels)) > 5}),
        (0.5, "estimate_noise", {"features": features[1:], "labels": labels}),
    ]


def outcome(caller, operation, request):
    try:
        return as_json(getattr(caller, operation)(**request))
    except (labelsieve.InputError, InvalidInputError) as refusal:
        return str(refusal)


def test_no_request_is_lost_no_answer_differs_and_memory_is_flat(model_dir, model):
    shares, operations, requests = zip(*(one for seed in range(SEEDS) for one in mixed_requests(seed)), strict=True)
    expected = [
        outcome(labelsieve, operation, request | ({"model": model} if "model" in request else {}))
        for operation, request in zip(operations, requests, strict=True)
    ]
    order = np.random.default_rng(0).choice(len(shares), REQUESTS, p=np.array(shares) / sum(shares))

    with ExitStack() as stack:
        redis = stack.enter_context(Redis())
        # Entries expire throughout, so that misses go on to the end.
        options = ["--redis-url", redis.url, "--model-dir", model_dir, "--cache-ttl", 30]
        survivor, stopped, killed = replicas = [stack.enter_context(Service(*options)) for _ in range(3)]
        client = stack.enter_context(Client("ipv4:" + ",".join(replica.target for replica in replicas)))
        pool, served, memory = stack.enter_context(ThreadPoolExecutor(CALLERS)), [], []
        stack.callback(pool.shutdown, cancel_futures=True)

        def while_working(replica, number):
            wait_until(lambda: replica.metric("queue_running"))
            replica.process.send_signal(number)

        events = {
            1500: lambda: served.extend(replica.metric("requests_total") for replica in replicas),
            2000: lambda: redis.process.send_signal(signal.SIGSTOP),
            2600: redis.process.kill,
            3200: lambda: stack.enter_context(Redis(redis.port)),
            4500: lambda: while_working(stopped, signal.SIGTERM),
            6000: lambda: while_working(killed, signal.SIGKILL),
        }
        checks = [
            pool.submit(lambda at=at: outcome(client, operations[at], requests[at]) == expected[at]) for at in order
        ]
        for number, check in enumerate(checks, 1):
            assert check.result(), f"request {number} got another answer"
            events.get(number, lambda: None)()
            if number % 1000 == 0:
                memory.append(survivor.metric("memory_bytes") / 2**20)

        print(f"\nThe first requests by replica: {served}. The survivor's MiB by thousand: {np.round(memory)}.")
        assert stopped.process.wait(60) == 0
        assert min(served) > 0.25 * sum(served)
        assert survivor.metric("redis_failures_total") and survivor.metric("cache_hits_total")
        assert not any('"level":"error"' in replica.log for replica in replicas)
        assert memory[-1] < 1.1 * max(memory[2:5])
