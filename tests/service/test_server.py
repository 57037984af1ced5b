import shutil
import signal

import pytest

from labelsieve import ModelError
from labelsieve_client import ResourceExhaustedError
from labelsieve_service.model_folder import ModelFolder
from tests.support import samples
from tests.support.answers import over_client, post
from tests.support.programs import Service, run_labelsieve


def test_it_is_healthy_and_ready(service):
    assert [service.http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]


@pytest.mark.parametrize(("taken", "other"), [("--http-port", "--grpc-port"), ("--grpc-port", "--http-port")])
def test_a_port_in_use_is_one_clear_error(service, taken, other):
    port = (service.url if taken == "--http-port" else service.target).rpartition(":")[2]
    run = run_labelsieve("serve", taken, port, other, 0, timeout=60)
    assert run.returncode == 2
    assert run.stderr.count("\n") == 1 and f"choose another {taken}" in run.stderr


def test_a_request_past_the_size_limit_is_refused_and_sigterm_exits_cleanly():
    features, labels, _ = samples.table(50_000)
    with Service(env={"LABELSIEVE_MAX_REQUEST_MB": "1"}) as service:
        assert post(service, "estimate_noise", features=features, labels=labels).status_code == 413
        assert service.http.post("/v1/estimate-noise", content=iter([b" " * 2**20, b"{}"])).status_code == 413
        with pytest.raises(ResourceExhaustedError):
            over_client(service, "estimate_noise", features=features, labels=labels)
        service.process.send_signal(signal.SIGTERM)
        assert service.process.wait(30) == 0


def test_a_replaced_model_is_picked_up_and_a_broken_one_harms_no_other(model_dir, model, tmp_path):
    folder = ModelFolder(tmp_path)
    for name in ("good", "changing"):
        shutil.copy(model_dir / "shapes.onnx", tmp_path / f"{name}.onnx")
    assert folder.load("changing").hash == model.hash

    (tmp_path / "changing.onnx").write_bytes(b"half a file")

    with pytest.raises(ModelError, match="not a whole ONNX file"):
        folder.load("changing")
    assert [("error" in entry, entry["name"]) for entry in folder.describe()] == [(True, "changing"), (False, "good")]
