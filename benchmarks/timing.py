"""Time and peak memory of one piece of work, in a process of its own so that nothing else counts."""

import multiprocessing
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.programs import Service


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


def cost_of(prepare, *arguments, repeats=1):
    """`prepare` is a context manager that yields the work. The time is the best of the repeats."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, prepare, arguments, repeats).result()


def costs_in_turns(*entries, turns, repeats=1):
    """Each entry's best. Taking turns spreads a slow spell of the machine over all of them."""
    rounds = [[cost_of(*entry, repeats=repeats) for entry in entries] for _ in range(turns)]
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]


@contextmanager
def uncached_service(*options, wrapper=()):
    with Service("--cache-mb", 0, "--log-level", "warning", *options, wrapper=wrapper) as service:
        yield service


def _measure(prepare, arguments, repeats):
    """The peak is also read meanwhile, because a service replaces a worker that has grown large."""
    peaks, is_done = [], threading.Event()

    def watch():
        while not is_done.wait(0.25):
            with suppress(psutil.Error, OSError, IndexError):
                peaks.append(_peak_mb())

    with prepare(*arguments) as work:
        threading.Thread(target=watch, daemon=True).start()
        seconds = min(seconds_of(work) for _ in range(repeats))
        is_done.set()
        return Cost(seconds, max([*peaks, _peak_mb()]))


def seconds_of(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _peak_mb():
    """This process's peak or, where it started a service, the service's and its largest worker's together."""
    services = [child for child in psutil.Process().children() if "serve" in child.cmdline()]
    if not services:
        return _high_water_mb(psutil.Process())
    return _high_water_mb(services[0]) + max(map(_high_water_mb, services[0].children(recursive=True)))


def _high_water_mb(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
