"""The names in the docs of version 0.1.0."""

import inspect
import pkgutil

import pytest
import typer

from labelsieve_client import Client
from labelsieve_service.cli.main import app

NUMERIC = "features labels predictions method parameters groups seed self_test"
FIELDS = {
    "estimate_noise": NUMERIC,
    "filter_regression": f"{NUMERIC} false_discovery_rate top_k",
    "detect_label_noise": "labels images model probabilities classes features groups seed threshold top_k",
}
FINDING = (
    "label report output suggestions groups ignore missing no-header sheet model json fail-above seed server top-k"
)
OPTIONS = {
    "filter": f"{FINDING} method false-discovery-rate self-test",
    "detect": f"{FINDING} threshold",
    "review": "corrections export model recipe per-round port no-browser seed",
    "train": "output recipe loss epochs learning-rate no-flips seed",
    "export-backbone": "output size int8",
    "serve": "host http-port grpc-port model-dir log-level api-key api-key-file allow-unauthenticated tls-cert tls-key "
    "redis-url redis-password cache-mb cache-ttl max-queue max-memory-mb max-request-mb max-rows max-columns max-cells "
    "max-categories max-classes max-images max-pixels",
}
IMPORTS = {
    "labelsieve": "ImageModel LabelNoiseFilter clean_labels embed_images probe_detector",
    "labelsieve.training.detector": "resnet20_detector",
    "labelsieve_client": "AsyncClient Client.embed_images Client.with_timeout DeadlineExceededError InvalidInputError "
    "LabelSieveError ModelNotFoundError ResourceExhaustedError UnauthenticatedError UnavailableError",
}


@pytest.mark.parametrize("operation", FIELDS)
def test_each_operation_takes_its_fields_everywhere(service, operation):
    names = FIELDS[operation].split()
    for function in (pkgutil.resolve_name(f"labelsieve:{operation}"), getattr(Client, operation)):
        parameters = inspect.signature(function).parameters
        positional = [name for name, one in parameters.items() if one.kind is one.POSITIONAL_OR_KEYWORD]
        assert set(names) <= set(parameters) and positional == names[: 1 + (names[0] == "features")]
    content = service.http.get("/openapi.json").json()["paths"]["/v1/" + operation.replace("_", "-")]["post"]
    body, form = (one["schema"]["properties"] for one in content["requestBody"]["content"].values())
    assert set(names) <= set(body) and {"file", "label", "groups", "ignore", "missing", "no_header", "sheet"} <= set(
        form
    )


@pytest.mark.parametrize("command", OPTIONS)
def test_each_command_takes_its_options(command):
    parameters = typer.main.get_command(app).commands[command].params
    assert {f"--{name}" for name in OPTIONS[command].split()} <= {
        name for one in parameters for name in one.opts + one.secondary_opts
    }


@pytest.mark.parametrize("module", IMPORTS)
def test_each_name_is_where_it_was(module):
    assert all(callable(pkgutil.resolve_name(f"{module}:{name}")) for name in IMPORTS[module].split())
