"""Every feature through every interface, on a small and a large input, beside the peer where there is one."""

import base64
import os
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

import labelsieve
from benchmarks.common import WORK, show
from benchmarks.jobs import JOBS
from benchmarks.timing import seconds_of, uncached_service
from labelsieve.encoders.model import load_model
from labelsieve_client import Client
from tests.support.programs import LABELSIEVE

# Anything quicker is repeated, and its best time counts.
SECONDS_TO_TRUST = 3


def with_model(fields, as_sent):
    return fields | ({"model": as_sent(fields["model"])} if "model" in fields else {})


def as_json(value):
    return base64.b64encode(value).decode() if isinstance(value, bytes) else value.tolist()


def ways_to_run(job, service, client, scratch):
    """A caller's writing of the request and reading of the answer are included."""
    local, remote = with_model(job.request, load_model), with_model(job.request, lambda path: path.stem)
    route = f"/v1/{job.operation.replace('_', '-')}"

    def post(**request):
        return orjson.loads(service.http.post(route, **request).raise_for_status().content)

    ways = {
        "library": lambda: getattr(labelsieve, job.operation)(**local),
        "gRPC": lambda: getattr(client, job.operation)(**remote),
        "JSON": lambda: post(content=orjson.dumps(remote, as_json, orjson.OPT_SERIALIZE_NUMPY)),
    }
    if job.table is None:
        return ways
    path = scratch / ("table.parquet" if "image" in job.table else "table.csv")
    job.table.to_parquet(path) if "image" in job.table else job.table.to_csv(path, index=False)
    form = with_model(job.options, lambda path: path.stem) | {"label": "label"}
    command = [LABELSIEVE, job.operation.split("_")[0], path, "--label", "label"]
    command += [part for name, value in job.options.items() for part in (f"--{name}", value)]

    def run_command():
        environment = os.environ | {"LABELSIEVE_CACHE_DIR": tempfile.mkdtemp(dir=scratch)}
        subprocess.run(command, env=environment, check=True, capture_output=True)

    return ways | {"upload": lambda: post(data=form, files={"file": path.read_bytes()}), "command": run_command}


def best_seconds(work):
    first = seconds_of(work)
    return first if first > SECONDS_TO_TRUST else min(first, seconds_of(work))


def run(jobs=JOBS):
    figures = {}
    WORK.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        uncached_service("--model-dir", WORK) as service,
        Client(service.target) as client,
        warnings.catch_warnings(action="ignore"),
    ):
        for make, rows in ((make, rows) for make, sizes in jobs.items() for rows in sizes):
            job = make(rows)
            ways = ways_to_run(job, service, client, Path(scratch)) | ({"peer": job.peer} if job.peer else {})
            times = {name: best_seconds(work) for name, work in ways.items()}
            ratio = times.get("peer", np.nan) / times["library"]
            figures[make.__name__.replace("_", " "), f"{rows:,}"] = times | {"peer over library": ratio}
    show("Seconds through each interface", pd.DataFrame(figures).T.rename_axis(["job", "rows"]), digits=2)
