"""Installs into empty environments outside the checkout. This downloads packages and takes minutes."""

import json
import os
import subprocess
import sys
import tomllib
import venv

import pandas as pd
import pytest

from tests.support import samples
from tests.support.answers import over_client, post
from tests.support.programs import LABELSIEVE, ROOT, Service


def install(requirement, folder, *options):
    venv.create(folder, with_pip=True)
    command = [folder / "bin/pip", "install", "--quiet", "--no-compile", *options, requirement]
    subprocess.run(command, check=True, cwd=folder)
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


@pytest.mark.parametrize("extra", ["", "[train]"])
def test_the_lowest_stated_versions_run_the_main_jobs(extra, tmp_path, model_dir, redis_server):
    """uv chooses the versions, and pip installs them as a user's would."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    stated = project["dependencies"] + (project["optional-dependencies"]["train"] if extra else [])
    (tmp_path / "stated.in").write_text("\n".join(stated))
    lowest = [LABELSIEVE.with_name("uv"), "pip", "compile", "--quiet", "--resolution=lowest-direct", "--no-deps"]
    subprocess.run([*lowest, "stated.in", "--output-file=lowest.txt"], cwd=tmp_path, check=True)
    installed = install(f"{ROOT}{extra}", tmp_path / "env", "--constraint", tmp_path / "lowest.txt")
    command = tmp_path / "env/bin/labelsieve"

    def run(*arguments):
        env = os.environ | {"LABELSIEVE_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([command, *map(str, arguments)], cwd=tmp_path, env=env)

    images, shapes, wrong = samples.pictures(160, wrong=8)
    samples.write_image_folder(tmp_path / "images", images, shapes)
    assert not {"pytest", "pandas"} & installed
    if extra:
        run("train", "images", "--output", "m.onnx", "--epochs", 5)
        assert json.loads(run("detect", "images", "--model", "m.onnx", "--json"))["flagged"] > 0
        assert json.loads(run("detect", "images", "--json"))["flagged"] == wrong.sum()
        return
    features, labels, _ = samples.table(200, wrong=4)
    table = pd.DataFrame(features, columns=list("abc")).assign(label=labels)
    table.to_csv(tmp_path / "t.csv", index=False)
    table.to_parquet(tmp_path / "t.parquet")
    table.to_excel(tmp_path / "t.xlsx", index=False)
    for ending in ("csv", "parquet", "xlsx"):
        outputs = ("--report", "r.html", "--output", f"kept.{ending}")
        assert json.loads(run("check", f"t.{ending}", "--label", "label", "--json", *outputs))["flagged"] == 4
    texts, topics, _ = samples.tickets(wrong=9)
    pd.DataFrame({"ticket": texts, "label": topics}).to_csv(tmp_path / "texts.csv", index=False)
    assert json.loads(run("check", "texts.csv", "--json"))["flagged"] == 9
    with Service("--model-dir", model_dir, "--redis-url", redis_server.url, command=command, cwd=tmp_path) as service:
        upload = {"files": {"file": (tmp_path / "t.csv").read_bytes()}, "data": {"label": "label"}}
        assert service.http.post("/v1/filter-regression", **upload).json()["keep"].count(False) == 4
        assert [over_client(service, "estimate_noise", features=features, labels=labels).cached for _ in "12"][1]
        images, shapes, wrong = samples.pictures(6, wrong=2)
        detection = over_client(service, "detect_label_noise", labels=shapes, images=images, model="shapes")
        assert detection.flagged.tolist() == wrong.tolist()
        assert service.http.get("/openapi.json").is_success and service.http.get("/").is_success
        service.process.terminate()
        assert service.process.wait(30) == 0 and '"level":"error"' not in service.log


def test_the_client_installs_alone(tmp_path, service):
    installed = install(ROOT / "client", tmp_path)
    script = f"""if True:
        from labelsieve_client import Client
        print(Client("{service.target}").estimate_noise(labels=[5], predictions=[3], method="ldnf").noise)
    """
    assert installed - {"typing-extensions"} == {"labelsieve-client", "grpcio", "protobuf", "numpy"}
    assert subprocess.check_output([tmp_path / "bin/python", "-c", script], cwd=tmp_path, text=True) == "[2.]\n"
