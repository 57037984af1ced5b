"""A client that Node generates from the proto, on an HTTP/2 stack that shares no code with gRPC's."""

import shutil
import subprocess

from tests.support.programs import ROOT, Service, program


def test_it_calls_all_three_rpcs_and_follows_progress(tmp_path):
    shutil.copytree(ROOT / "proto", tmp_path / "proto")
    folder = shutil.copytree(ROOT / "examples/node", tmp_path / "examples/node")
    for step in (["install"], ["run", "generate"]):
        subprocess.run([program("npm"), *step], cwd=folder, check=True)
    with Service() as service:
        run = subprocess.run(["node", "call.js", service.target], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0 and "%" in run.stderr, run.stderr
    suspect, dropped, flagged, with_progress = (line.rpartition(": ")[2] for line in run.stdout.splitlines())
    assert suspect == dropped == with_progress == "7"
    assert flagged and all(int(row) % 1000 < 3 for row in flagged.split(","))
