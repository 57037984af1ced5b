"""The Dockerfile, built by buildah with no container engine. It needs root, and downloads packages.

No registry is used: the base is Debian 12 with its own Python 3.11, in place of the official Python image.
"""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import samples
from tests.support.answers import post
from tests.support.programs import ROOT, Service, program


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    if os.geteuid():
        pytest.skip("building an image without an engine needs root")
    folder = tmp_path_factory.mktemp("image")
    tool = [program("buildah"), "--root", folder / "store", "--runroot", folder / "run", "--storage-driver", "vfs"]

    def buildah(*arguments):
        return subprocess.check_output([*tool, *arguments], text=True).strip()

    base = buildah("from", "scratch")
    packages = "--include=python3-venv,python-is-python3,ca-certificates"
    subprocess.run(
        [program("debootstrap"), "--variant=minbase", packages, "bookworm", buildah("mount", base)], check=True
    )
    # The build reaches packages as this machine does.
    settings = {name: value for name, value in os.environ.items() if name.startswith("PIP_")}
    volumes = [f"--volume={value}:{value}:ro" for value in settings.values() if value.startswith("/")]
    buildah(
        "config",
        "--env=PATH=/usr/sbin:/usr/bin:/sbin:/bin",
        *(f"--env={name}={value}" for name, value in settings.items()),
        base,
    )
    buildah("commit", "--quiet", base, "base")

    def built(target):
        """The image's files, and the command that runs its entry point there, as its user and on a read-only root."""
        options = ["--isolation=chroot", "--pull-never", "--build-arg=BASE=base", f"--target={target}", *volumes]
        buildah("build", "--quiet", *options, f"--tag={target}", ROOT)
        config = json.loads(buildah("inspect", "--type=image", target))["OCIv1"]["config"]
        root = Path(buildah("mount", buildah("from", "--pull-never", target)))
        (root / "work").mkdir()
        (work := folder / target).mkdir()
        work.chmod(0o777)
        mounts = (
            f"mount --bind {root} {root} && mount -o remount,bind,ro {root} && mount -t proc proc {root}/proc && "
            f"mount --rbind /dev {root}/dev && mount -t tmpfs tmpfs {root}/tmp && mount --bind {work} {root}/work"
        )
        enter = f'{mounts} && exec chroot --userspec={config["User"]} {root} "$@"'
        return root, work, config, ["unshare", "--mount", "sh", "-c", enter, "sh", "env", "-i", *config["Env"]]

    yield built
    buildah("rm", "--all")
    buildah("rmi", "--all", "--force")


def test_the_serving_image_needs_a_key_serves_without_torch_and_stops_cleanly(build, model_dir):
    root, work, config, enter = build("serving")
    assert config["User"] == "10001:10001" and config["Cmd"] == ["serve"]
    assert list(root.glob("opt/*/lib/*/site-packages/numpy")) and not list(root.glob("opt/*/lib/*/site-packages/torch"))
    assert "Read-only" in subprocess.run([*enter, "touch", "/var/tmp/a"], capture_output=True, text=True).stderr
    keyless = subprocess.run([*enter, *config["Entrypoint"], "serve"], capture_output=True, text=True, timeout=60)
    assert keyless.returncode == 2 and "LABELSIEVE_API_KEY" in keyless.stderr

    (work / "shapes.onnx").write_bytes((model_dir / "shapes.onnx").read_bytes())
    features, labels, _ = samples.table(100, wrong=2)
    images, classes, wrong = samples.pictures(6, wrong=2)
    options = ["--api-key", "key", "--model-dir", "/work", "--http-port", 0, "--grpc-port", 0]
    with Service(*options, wrapper=enter, command=config["Entrypoint"][0]) as service:
        service.http.headers["Authorization"] = "Bearer key"
        assert post(service, "filter_regression", features=features, labels=labels).json()["keep"][:2] == [False] * 2
        detection = post(service, "detect_label_noise", labels=classes, images=images, model="shapes").json()
        assert detection["flagged"] == wrong.tolist()
        service.process.send_signal(signal.SIGTERM)
        assert service.process.wait(60) == 0
        assert all(json.loads(line)["level"] == "info" for line in service.log.splitlines())


def test_the_training_image_trains(build):
    _, work, config, enter = build("training")
    samples.write_image_folder(work / "images", *samples.pictures(40)[:2])
    command = [*config["Entrypoint"], "train", "/work/images", "--output", "/work/model.onnx", "--epochs", "2"]
    subprocess.run([*enter, *command], check=True)
    assert (work / "model.onnx").stat().st_uid == 10001
