import shutil

import pytest

from labelsieve import ModelError
from labelsieve_service.model_folder import ModelFolder
from tests.support.programs import run_labelsieve


def test_it_is_healthy_and_ready(service):
    assert [service.http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]


@pytest.mark.parametrize(("taken", "other"), [("--http-port", "--grpc-port"), ("--grpc-port", "--http-port")])
def test_a_port_in_use_is_one_clear_error(service, taken, other):
    port = (service.url if taken == "--http-port" else service.target).rpartition(":")[2]
    run = run_labelsieve("serve", taken, port, other, 0, timeout=60)
    assert run.returncode == 2
    assert run.stderr.count("\n") == 1 and f"choose another {taken}" in run.stderr


def test_a_replaced_model_is_picked_up_and_a_broken_one_harms_no_other(model_dir, model, tmp_path):
    folder = ModelFolder(tmp_path)
    for name in ("good", "changing"):
        shutil.copy(model_dir / "shapes.onnx", tmp_path / f"{name}.onnx")
    assert folder.load("changing").hash == model.hash

    (tmp_path / "changing.onnx").write_bytes(b"half a file")

    with pytest.raises(ModelError, match="not a whole ONNX file"):
        folder.load("changing")
    assert [("error" in entry, entry["name"]) for entry in folder.describe()] == [(True, "changing"), (False, "good")]
