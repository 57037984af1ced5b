"""How late an answer is when Redis is hung, down or holds rubbish."""

import signal
import statistics
import time

import pandas as pd

from benchmarks.common import show
from tests.support import samples
from tests.support.answers import as_json, over_client
from tests.support.programs import Redis, Service

FAULTS = {
    "holds rubbish": lambda redis: [redis.client.set(key, "rubbish") for key in redis.client.scan_iter()],
    "hung": lambda redis: redis.process.send_signal(signal.SIGSTOP),
    "down": lambda redis: redis.process.kill(),
}


def run():
    features, labels, _ = samples.table(2000, wrong=100)

    def timed(service, seed):
        started = time.perf_counter()
        answer = over_client(service, "filter_regression", features=features, labels=labels, method="ldnf", seed=seed)
        return time.perf_counter() - started, as_json(answer)

    late = {}
    for fault, cause in FAULTS.items():
        with Redis() as redis, Service("--redis-url", redis.url) as service:
            usual = [timed(service, seed) for seed in range(5)]
            cause(redis)
            seconds, answer = timed(service, 0)
            assert answer == usual[0][1]
            late[fault] = seconds - statistics.median(seconds for seconds, _ in usual)
    show("Seconds later than a miss", pd.Series(late, name="seconds").rename_axis("Redis").to_frame(), digits=2)
    assert max(late.values()) < 1
