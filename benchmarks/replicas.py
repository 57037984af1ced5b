"""Requests a second for one replica and for two, each held to one core. The caller has no core of its own."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pandas as pd

from benchmarks.common import show
from benchmarks.timing import seconds_of, uncached_service
from labelsieve_client import Client
from tests.support import samples

CALLERS = 8
# The method, the rows of a request, and how many are sent.
LOADS = (("auto", 500, 48), ("ldnf", 2000, 800))


def rates(replicas):
    with ExitStack() as stack:
        services = [
            stack.enter_context(uncached_service(wrapper=["taskset", "-c", str(core)]))
            for core in sorted(os.sched_getaffinity(0))[:replicas]
        ]
        client = stack.enter_context(Client("ipv4:" + ",".join(service.target for service in services)))
        pool = stack.enter_context(ThreadPoolExecutor(CALLERS))

        def rate(method, rows, count):
            features, labels, _ = samples.table(rows, wrong=rows // 50)

            def send(seed):
                # Each has its own seed, or those in flight together would compute once.
                return client.filter_regression(features, labels, method=method, seed=seed)

            return count / seconds_of(lambda: list(pool.map(send, range(count))))

        rate("auto", 100, CALLERS)
        return {f"`{method}`, {rows:,} rows": rate(method, rows, count) for method, rows, count in LOADS}


def run():
    turns = [pd.DataFrame({"one replica": rates(1), "two replicas": rates(2)}) for _ in range(2)]
    figures = pd.concat(turns).groupby(level=0).max()
    figures["ratio"] = figures["two replicas"] / figures["one replica"]
    show("Requests a second", figures.rename_axis("request"), digits=1)
