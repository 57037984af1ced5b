import json
import re

import jsonschema_rs
import pytest

from labelsieve.api.requests import REQUESTS
from labelsieve_service.rest_api.answers import answer_model

ANSWERS = {"/v1/" + kind.operation.replace("_", "-"): answer_model(kind.result_type) for kind in REQUESTS}


@pytest.mark.parametrize("path", ANSWERS)
def test_the_openapi_example_gets_an_answer_in_the_documented_shape(service, path):
    operation = service.http.get("/openapi.json").json()["paths"][path]["post"]
    response = service.http.post(path, json=operation["requestBody"]["content"]["application/json"]["example"])
    assert (
        ANSWERS[path].model_validate_json(response.content, strict=True).model_dump(exclude_unset=True)
        == response.json()
    )


@pytest.mark.parametrize("path", [*ANSWERS, "/v1/table-columns", "/v1/models"])
def test_openapi_describes_every_field_of_the_other_answers(service, path):
    document, table = service.http.get("/openapi.json").json(), service.http.get("/sample.csv").content
    form = {"label": "sex" if "detect" in path else "progression"} if path in ANSWERS else {}
    answer = service.http.get(path) if "models" in path else service.http.post(path, files={"file": table}, data=form)
    [operation] = document["paths"][path].values()
    name = operation["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    schema = document["components"]["schemas"][name]
    jsonschema_rs.validate(
        schema | {"additionalProperties": False, "components": document["components"]}, answer.json()
    )
    assert all(one.startswith("components/") for one in re.findall(r'"\$ref": "#/([^"]*)', json.dumps(document)))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not JSON"),
        (b'{"labels": [1, "secret"', "not JSON"),
        (b"\xff\xfe", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"lables": [1]}', "lables is not a field"),
        (b'{"labels": [1], "seed": "secret"}', "seed is not usable"),
        (b'{"labels": [1], "seed": NaN}', "seed is not usable"),
        (b'{"labels": {"secret": 1}}', "labels is not a list"),
        (b'{"labels": [1e999]}', "labels[0] is infinite"),
        (b'{"labels": [1' + b"0" * 400 + b"]}", "labels[0] is infinite"),
    ],
    ids=lambda value: str(value)[:30],
)
@pytest.mark.parametrize("path", ANSWERS)
def test_a_malformed_body_is_a_problem_that_does_not_echo_it(service, path, body, cause):
    response = service.http.post(path, content=body)
    assert (response.status_code, response.headers["content-type"]) == (400, "application/problem+json")
    assert cause in response.json()["detail"] and "secret" not in response.text


def test_an_image_is_base64_and_never_a_path(service, model_dir):
    body = {"labels": ["disc"], "images": [str(model_dir / "shapes.onnx")], "model": "shapes"}
    assert "images[0] is not base64" in service.http.post("/v1/detect-label-noise", json=body).json()["detail"]


def test_an_unknown_path_or_method_is_a_problem_too(service):
    for response, status in ((service.http.get("/nothing"), 404), (service.http.get("/v1/estimate-noise"), 405)):
        assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")


def test_the_models_are_listed(service, model):
    listed = {entry["name"]: entry for entry in service.http.get("/v1/models").json()["models"]}
    assert (listed["shapes"]["classes"], listed["shapes"]["hash"]) == (["disc", "stripes"], model.hash)
