"""Settings and fixtures that tests/ and verify/ share."""

import os

import pytest
from hypothesis import settings

from labelsieve import ImageModel
from tests.support import samples
from tests.support.programs import Redis, Service

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and "GPU" not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"CI must run every test: {report.longrepr}"
    return report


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
