"""gRPC, in both its forms, and REST give the library's answers and its errors."""

import numpy as np
import pytest

import labelsieve
from labelsieve_client import Client, InvalidInputError, ModelNotFoundError
from tests.support import samples
from tests.support.answers import as_json, over_client, over_plain_grpc, post

FEATURES, LABELS, _ = samples.table(60, wrong=4)
MIXED = [[*row, "ab"[index % 2], None if index % 7 else index] for index, row in enumerate(FEATURES.tolist())]
PROBABILITIES, CLASSES, _ = samples.predictions(90, wrong=9)
TEXTS, TOPICS, _ = samples.tickets(60, wrong=2)
TAGGED, VOTES = samples.tagged(100, wrong=4), samples.votes(12)
VOTERS = {"items": VOTES.item.tolist(), "sources": [None, *VOTES.annotator[1:]]}
IS_OLD = np.arange(60) > 5
TABLE = {"features": FEATURES, "labels": LABELS}
SCORED = {"probabilities": PROBABILITIES, "labels": CLASSES}


def changed(rows, index, value):
    return [value if at == index else row for at, row in enumerate(np.asarray(rows).tolist())]


GOOD = {
    "mixed table": ("filter_regression", {"features": MIXED, "labels": changed(LABELS, 0, None), "seed": 3}),
    "cdf with groups": ("estimate_noise", {**TABLE, "method": "cdf", "groups": list("abcdef") * 10}),
    "self-test": ("filter_regression", {**TABLE, "self_test": True, "false_discovery_rate": 0.1}),
    "parameters": ("filter_regression", {**TABLE, "method": "reg_enn", "parameters": {"alpha": 2}}),
    "one prediction": ("filter_regression", {"labels": LABELS, "predictions": LABELS.round(), "top_k": 0}),
    "k predictions": ("estimate_noise", {"labels": LABELS, "predictions": FEATURES, "method": "ldnf"}),
    "integers": ("detect_label_noise", {**SCORED, "labels": CLASSES * 500_000, "classes": [0, 500_000, 10**6]}),
    "names": (
        "detect_label_noise",
        {**SCORED, "labels": changed(np.array(["x", "é", "z"])[CLASSES], 0, None), "classes": list("xéz"), "top_k": 3},
    ),
    "features": ("detect_label_noise", {"features": MIXED, "labels": LABELS > 8, "groups": list("abcdef") * 10}),
    "classes at a rate": ("detect_label_noise", {**SCORED, "false_discovery_rate": 0.1, "self_test": True}),
    "records": ("filter_regression", {**TABLE, "features": [dict(zip("cabed", row, strict=True)) for row in MIXED]}),
    "confirmed": ("detect_label_noise", {"features": FEATURES, "labels": LABELS > 8, "confirmed": LABELS > 9}),
    "texts": ("detect_label_noise", {"texts": [*TEXTS[1:], None], "labels": TOPICS}),
    "texts and numbers": ("filter_regression", {**TABLE, "texts": TEXTS}),
    "tags": ("detect_label_noise", {"features": TAGGED[0], "labels": [*TAGGED[1][:-1], None], "sources": [1, 2] * 50}),
    "two tags each": ("detect_label_noise", {"features": FEATURES, "labels": [[3, 5], [5, 7], [3, 7]] * 20}),
    "votes": ("detect_label_noise", {"labels": VOTES.label.tolist(), **VOTERS, "self_test": True}),
    "numeric votes": ("estimate_noise", {"labels": LABELS, **VOTERS, "self_test": True}),
    "explained sources": ("filter_regression", {**TABLE, "sources": list("abcdef") * 10, "explain": True}),
    "new numbers": ("estimate_noise", {"features": MIXED, "labels": LABELS, "reference": IS_OLD, "explain": True}),
    "new classes": ("detect_label_noise", {"texts": TEXTS, "labels": TOPICS, "reference": IS_OLD, "explain": True}),
    "booleans": ("detect_label_noise", {"labels": [True, False], "probabilities": [[0.9, 0.1]] * 2, "threshold": 0}),
}
BAD = {
    "no rows": ("estimate_noise", {"labels": [], "features": []}, "labels has 0 rows"),
    "three rows": ("estimate_noise", {"labels": LABELS[:3], "features": FEATURES[:3]}, "at least 15"),
    "no evidence": ("estimate_noise", {"labels": LABELS}, "send images, features, texts, predictions or items"),
    "both": ("estimate_noise", {**TABLE, "predictions": LABELS}, "features and predictions are both set"),
    "infinite label": ("filter_regression", {**TABLE, "labels": changed(LABELS, 7, np.inf)}, "labels[7] is infinite"),
    "infinite feature": (
        "filter_regression",
        {**TABLE, "features": changed(FEATURES, 9, ["secret", 1, -np.inf])},
        "features[9][2] is infinite",
    ),
    "text label": ("filter_regression", {**TABLE, "labels": changed(LABELS, 2, "secret")}, "labels[2] is not a number"),
    "ragged": ("filter_regression", {**TABLE, "features": changed(FEATURES, 5, [1])}, "features[5] has 1 values"),
    "nested": ("estimate_noise", {**TABLE, "features": changed(FEATURES, 5, [1, [2], 3])}, "features[5][1]"),
    "lengths": ("filter_regression", {**TABLE, "labels": LABELS[:50]}, "60 rows and labels has 50, so row 50"),
    "gap": ("estimate_noise", {"labels": LABELS, "predictions": changed(LABELS, 4, None)}, "predictions[4]"),
    "method": ("estimate_noise", {**TABLE, "method": "reg_enn"}, "ldnf, cdf."),
    "parameter": ("estimate_noise", {**TABLE, "method": "ldnf", "parameters": {"eta": 2}}, "parameters.eta"),
    "rate": ("filter_regression", {**TABLE, "method": "cdf", "false_discovery_rate": 0.1}, "use auto"),
    "seed": ("estimate_noise", {**TABLE, "seed": -1}, "seed"),
    "one group": ("estimate_noise", {**TABLE, "groups": [1] * 60}, "groups has 1 different values"),
    "number as text": ("detect_label_noise", {"labels": TOPICS, "texts": changed(TEXTS, 3, 7)}, "texts[3] is not text"),
    "one-hot": ("detect_label_noise", {**SCORED, "labels": np.eye(3)[CLASSES]}, "one-hot"),
    "prices": ("detect_label_noise", {**SCORED, "labels": np.linspace(9.99, 99, 90)}, "FilterRegression"),
    "whole prices": (
        "detect_label_noise",
        {**SCORED, "labels": np.arange(1000, 1090), "classes": [0, 1, 2]},
        "FilterRegression",
    ),
    "learnt prices": ("detect_label_noise", {"features": FEATURES, "labels": np.arange(60)}, "FilterRegression"),
    "sums": (
        "detect_label_noise",
        {**SCORED, "probabilities": changed(PROBABILITIES, 8, [0.2] * 3)},
        "probabilities[8] does not sum to 1",
    ),
    "logits": ("detect_label_noise", {**SCORED, "probabilities": PROBABILITIES * 9 - 2}, "softmax"),
    "classes": ("detect_label_noise", {**SCORED, "classes": [0, 1]}, "2 entries for 3"),
    "two cuts": ("detect_label_noise", {**SCORED, "threshold": 0.5, "top_k": 3}, "only one"),
    "threshold": ("detect_label_noise", {**SCORED, "threshold": 90}, "from 0 to 1"),
    "class rate": ("detect_label_noise", {**SCORED, "false_discovery_rate": 5}, "false_discovery_rate is not usable"),
    "both kinds": (
        "detect_label_noise",
        {"labels": ["disc"], "images": [b"x"], "model": "shapes", "probabilities": [[1]]},
        "images and probabilities are both set",
    ),
    "trained for numbers": ("estimate_noise", {"labels": [1], "images": [b"x"], "model": "shapes"}, "use a backbone"),
    "no model": ("detect_label_noise", {"labels": ["a"], "images": [b"x"]}, "model is missing"),
    "image count": ("detect_label_noise", {"labels": ["a"], "images": [b"x"] * 2, "model": "shapes"}, "row 1"),
}


def assert_all_answer(service, operation, request, expected):
    assert as_json(post(service, operation, **request).json()) == as_json(expected)
    assert as_json(over_client(service, operation, **request)) == as_json(expected)
    assert as_json(over_plain_grpc(service, operation, **request)) == as_json(expected)


@pytest.mark.parametrize("case", GOOD)
def test_every_transport_gives_the_librarys_answer(service, case):
    operation, request = GOOD[case]
    assert_all_answer(service, operation, request, getattr(labelsieve, operation)(**request))


def test_every_transport_scores_images_as_the_library_does(service, model):
    images, labels, _ = samples.pictures(8, wrong=2)
    request = {"images": [*images, b"", images[0]], "labels": [*labels, "disc", "other"]}
    expected = labelsieve.detect_label_noise(**request, model=model)
    assert_all_answer(service, "detect_label_noise", {**request, "model": "shapes"}, expected)


def test_every_transport_judges_numbers_on_images_as_the_library_does(service, backbone_path):
    request = {"images": [*samples.pictures(20)[0], b""], "labels": LABELS[:21]}
    expected = labelsieve.filter_regression(**request, model=labelsieve.ImageModel(backbone_path))
    assert [row.index for row in expected.skipped] == [20] and expected.provenance.model_hash
    assert_all_answer(service, "filter_regression", {**request, "model": "dino"}, expected)


def test_every_transport_embeds_texts_as_the_library_does_and_the_client_in_parts(service, encoder_path, monkeypatch):
    monkeypatch.setattr("labelsieve_client.plans.CHUNK_TEXTS", 7)
    request = {"texts": TEXTS, "labels": TOPICS}
    expected = labelsieve.detect_label_noise(**request, model=labelsieve.TextModel(encoder_path))
    assert_all_answer(service, "detect_label_noise", {**request, "model": "minilm"}, expected)
    with Client(service.target) as client:
        assert client.embed_texts(TEXTS[::-2], "minilm").cached


@pytest.mark.parametrize("case", BAD)
def test_every_transport_refuses_in_the_same_words(service, case):
    operation, request, cause = BAD[case]
    response = post(service, operation, **request)
    detail = response.json()["detail"]

    assert (response.status_code, response.headers["content-type"]) == (400, "application/problem+json")
    assert cause in detail and "secret" not in response.text
    for send in (over_client, over_plain_grpc):
        with pytest.raises(InvalidInputError) as refusal:
            send(service, operation, **request)
        assert str(refusal.value) == detail


def test_a_models_name_is_not_a_path(service, model_dir):
    request = {"labels": ["disc"], "images": [b""], "model": f"../{model_dir.name}/shapes"}
    assert post(service, "detect_label_noise", **request).status_code == 404
    with pytest.raises(ModelNotFoundError, match=r"choose one of: .*shapes"):
        over_client(service, "detect_label_noise", **request)


def test_a_50_mb_request_passes_on_both(service):
    predictions = np.random.default_rng(0).integers(10**6, 10**7, (100_000, 64))
    request = {"labels": predictions[:, 0], "predictions": predictions, "method": "ldnf"}
    response = post(service, "filter_regression", **request)

    assert min(predictions.nbytes, len(response.request.content)) > 50e6
    assert response.json()["score"] == over_client(service, "filter_regression", **request).score.tolist()
