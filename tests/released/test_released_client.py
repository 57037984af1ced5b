"""api.zip holds the client and the proto of version 0.1.0, as `git archive` wrote them."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from tests.support import samples
from tests.support.answers import as_json, over_client
from tests.support.programs import ROOT, program

ARCHIVE = Path(__file__).with_name("api.zip")
SCRIPT = """
import dataclasses, pickle, sys
import labelsieve_client
assert ".zip" in labelsieve_client.__file__
with labelsieve_client.Client(sys.argv[1]) as client:
    results = [getattr(client, operation)(**request) for operation, request in pickle.load(sys.stdin.buffer)]
pickle.dump([dataclasses.asdict(result) for result in results], sys.stdout.buffer)
"""


def test_that_client_gets_the_answers_that_todays_does(service, backbone_path):
    features, labels, _ = samples.table(80, wrong=3)
    probabilities, classes, _ = samples.predictions(90, wrong=9)
    embeddings, names, _ = samples.blobs(90, columns=130, wrong=3)
    images, shapes, _ = samples.pictures(300, wrong=9)
    images[280] = b"broken"
    frame = pd.DataFrame(features).assign(kind=["a", None] * 40, count=pd.array([1, None, 3, 4] * 20, dtype="Int64"))
    requests = [
        ("estimate_noise", {"features": features, "labels": labels, "method": "ldnf", "parameters": {"eta": 0.1}}),
        ("filter_regression", {"features": frame, "labels": labels, "groups": np.arange(80) // 2, "self_test": True}),
        ("filter_regression", {"predictions": labels.round(), "labels": labels, "top_k": 2}),
        ("detect_label_noise", {"labels": classes, "probabilities": probabilities, "classes": [0, 1, 2]}),
        ("detect_label_noise", {"labels": names, "features": embeddings.tolist()}),
        ("detect_label_noise", {"labels": shapes, "images": images, "model": "shapes", "top_k": 5}),
        ("detect_label_noise", {"labels": shapes[:30], "images": images[:30], "model": "dino"}),
        ("embed_images", {"images": images[279:281], "model": "dino"}),
    ]
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT, service.target],
        input=pickle.dumps(requests),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": f"{ARCHIVE}/client"},
    )
    assert run.returncode == 0, run.stderr.decode()
    for (operation, request), then in zip(requests, map(as_json, pickle.loads(run.stdout)), strict=True):
        now = as_json(over_client(service, operation, **request))
        if request.get("model") == "shapes":  # that client joins the parts itself, and counts the flags for this
            del then["noise_rate"]
        assert then == {name: now[name] for name in then}


def test_the_proto_breaks_nothing_in_that_one():
    command = [program("buf"), "breaking", "--against", f"{ARCHIVE}#subdir=proto"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
