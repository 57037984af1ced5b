"""Settings and fixtures that tests/ and verify/ share."""

import os
import subprocess

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from labelsieve import ImageModel
from labelsieve_service.cli.main import main
from tests.support import samples
from tests.support.programs import ROOT, Redis, Service, program, run_labelsieve

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and "GPU" not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"CI must run every test: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def caches_inside_the_checkout(tmp_path_factory):
    os.environ["LABELSIEVE_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.setdefault("HF_HOME", str(ROOT / ".tools" / "huggingface"))


@pytest.fixture(scope="session")
def backbone_path(model_dir):
    """The real DINOv2-small, downloaded by name, in the service's model folder."""
    run = run_labelsieve("export-backbone", "facebook/dinov2-small", "--output", model_dir / "dino.onnx", "--size", 84)
    if "Hugging Face; check" in run.stderr or "HF_HUB_OFFLINE" in run.stderr:
        pytest.skip("facebook/dinov2-small cannot be downloaded; it needs access to huggingface.co")
    assert run.returncode == 0, run.stderr
    return model_dir / "dino.onnx"


@pytest.fixture(scope="session")
def encoder_path(model_dir):
    """The real default text encoder, downloaded by name, in the service's model folder."""
    run = run_labelsieve("export-backbone", "Xenova/all-MiniLM-L6-v2", "--output", model_dir / "minilm.onnx")
    if "Hugging Face; check" in run.stderr or "HF_HUB_OFFLINE" in run.stderr:
        pytest.skip("Xenova/all-MiniLM-L6-v2 cannot be downloaded; it needs access to huggingface.co")
    assert run.returncode == 0, run.stderr
    return model_dir / "minilm.onnx"


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `labelsieve` in this process, which saves its start, from the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["labelsieve", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return subprocess.CompletedProcess(arguments, ending.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")  # Playwright holds the thread's event loop while it runs
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        launched = playwright.chromium.launch(executable_path=program("chromium"), args=flags)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error, a dialog, or a request to another host."""
    context, faults = browser.new_context(viewport={"width": 1200, "height": 900}), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield context.new_page()
    context.close()
    assert not faults


@pytest.fixture(scope="session")
def model_dir(tmp_path_factory):
    """Holds shapes.onnx, trained by the paper's recipe on discs and stripes with some wrong labels."""
    from labelsieve.training.job import train

    folder = tmp_path_factory.mktemp("models")
    images, labels, _ = samples.pictures(300, wrong=15)
    train(images, labels, folder / "shapes.onnx", recipe="paper")
    return folder


@pytest.fixture(scope="session")
def model(model_dir):
    return ImageModel(model_dir / "shapes.onnx")


@pytest.fixture(scope="session")
def service(model_dir):
    with Service("--model-dir", model_dir) as running:
        yield running


@pytest.fixture
def redis_server():
    with Redis() as running:
        yield running
