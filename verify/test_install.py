"""Installs into empty environments outside the checkout. This downloads packages and takes minutes."""

import json
import subprocess
import sys
import venv

import pandas as pd
import pytest

from tests.support import samples
from tests.support.answers import over_client, post
from tests.support.programs import ROOT, Service


def install(requirement, folder):
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-compile", requirement], check=True, cwd=folder)
    listed = json.loads(subprocess.check_output([folder / "bin/pip", "list", "--format=json"]))
    return {package["name"].lower().replace("_", "-") for package in listed} - {"pip", "setuptools"}


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_base_install_serves_all_three_operations_without_torch(source, tmp_path, model_dir):
    installed = install(built_wheel(tmp_path) if source == "wheel" else f"git+file://{ROOT}", tmp_path / "env")
    features, labels, _ = samples.table(100, wrong=2)
    images, classes, wrong = samples.pictures(6, wrong=2)

    assert "torch" not in installed
    with Service("--model-dir", model_dir, command=tmp_path / "env/bin/labelsieve", cwd=tmp_path) as service:
        assert over_client(service, "estimate_noise", features=features, labels=labels).score.argmax() < 2
        assert post(service, "filter_regression", features=features, labels=labels).json()["keep"][:2] == [False] * 2
        detection = over_client(service, "detect_label_noise", labels=classes, images=images, model="shapes")
        assert detection.flagged.tolist() == wrong.tolist()

    texts, topics, _ = samples.tickets(wrong=9)
    pd.DataFrame({"ticket": texts, "label": topics}).to_excel(tmp_path / "t.xlsx", index=False)
    command = [tmp_path / "env/bin/labelsieve", "check", "t.xlsx", "--json", "--report", "r.html", "--output", "k.xlsx"]
    summary = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert "pandas" not in installed and summary["flagged"] == 9 and summary["provenance"]["model_hash"]


def test_the_client_installs_alone(tmp_path, service):
    installed = install(ROOT / "client", tmp_path)
    script = f"""if True:
        from labelsieve_client import Client
        print(Client("{service.target}").estimate_noise(labels=[5], predictions=[3], method="ldnf").noise)
    """
    assert installed - {"typing-extensions"} == {"labelsieve-client", "grpcio", "protobuf", "numpy"}
    assert subprocess.check_output([tmp_path / "bin/python", "-c", script], cwd=tmp_path, text=True) == "[2.]\n"
