"""Real programs for tests, checks and benchmarks, each on loopback and a free port."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
import redis
from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).parents[2]
LABELSIEVE = Path(sys.executable).with_name("labelsieve")
HOW_TO_GET = {
    "redis-server": "apt install redis-server, or brew install redis",
    "buf": "conda install -c conda-forge buf, or brew install bufbuild/buf/buf",
    "grpcurl": "conda install -c conda-forge grpcurl, or brew install grpcurl",
    "chromium": "apt install chromium, or brew install chromium",
    "npm": "apt install npm, or brew install node",
    "curl": "apt install curl",
    "time": "apt install time",
    "etcd": "conda install -c conda-forge etcd",
    "kube-apiserver": "conda install -c conda-forge kubernetes-server",
    "buildah": "apt install buildah",
    "debootstrap": "apt install debootstrap",
    "helm": "conda install -c conda-forge kubernetes-helm, or brew install helm",
}


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is missing; get it with: {HOW_TO_GET[name]}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the wait ran out"
        time.sleep(0.02)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def run_labelsieve(*arguments, **options):
    return subprocess.run([LABELSIEVE, *map(str, arguments)], capture_output=True, text=True, **options)


class Service:
    """`labelsieve serve` in a process of its own."""

    def __init__(self, *options, command=LABELSIEVE, wrapper=(), env=None, verify=True, **popen):
        ports = {"LABELSIEVE_HTTP_PORT": "0", "LABELSIEVE_GRPC_PORT": "0"}
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*wrapper, command, "serve", *map(str, options)],
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            env={**os.environ, **ports, **(env or {})},
            **popen,
        )
        announced = re.search(r"REST at (\S+) and gRPC at (\S+)", self.process.stdout.readline())
        assert announced, f"the service did not start: {self.log}"
        self.url, self.target = (address.replace("0.0.0.0", "127.0.0.1") for address in announced.groups())
        self.http = httpx.Client(base_url=self.url, timeout=600, trust_env=False, verify=verify)

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def metric(self, name, **labels):
        """The sum over the series that have these labels."""
        samples = (
            one for family in text_string_to_metric_families(self.http.get("/metrics").text) for one in family.samples
        )
        return sum(
            one.value for one in samples if one.name == f"labelsieve_{name}" and labels.items() <= one.labels.items()
        )

    def workers(self):
        [spawner] = psutil.Process(self.process.pid).children()
        return spawner.children()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.http.close()
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        sys.stderr.writelines(line for line in self.log.splitlines(True) if '"level":"info"' not in line)
        self._log.close()


class Redis:
    def __init__(self, port=None, *options):
        self.port = port or free_port()
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        wait_until(lambda: is_listening(self.port))
        self.client = redis.Redis.from_url(self.url)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.client.close()
        self.process.kill()
        self.process.wait()


@contextmanager
def redis_cluster(folder):
    """Three nodes that share the slots."""
    with ExitStack() as stack:
        nodes, ports = [], [free_port() for _ in range(3)]
        for port in ports:
            options = ["--cluster-enabled", "yes", "--cluster-port", str(port), "--cluster-config-file", f"{port}.conf"]
            nodes.append(stack.enter_context(Redis(None, "--dir", folder, *options)))
        for at, node in enumerate(nodes):
            node.client.execute_command("CLUSTER", "ADDSLOTSRANGE", 16384 * at // 3, 16384 * (at + 1) // 3 - 1)
            node.client.execute_command("CLUSTER", "MEET", "127.0.0.1", nodes[0].port, ports[0])
        wait_until(
            lambda: all("cluster_state:ok" in str(node.client.execute_command("CLUSTER", "INFO")) for node in nodes)
        )
        yield nodes


class Review:
    """`labelsieve review` in a process of its own."""

    def __init__(self, *arguments):
        command = [LABELSIEVE, "review", *map(str, arguments), "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        announced = re.search(r"Review at (\S+)", self.process.stdout.readline())
        assert announced, "the review did not start"
        self.url = announced[1]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
