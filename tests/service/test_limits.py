import gzip
import json

import grpc
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve.errors import TooLargeError
from labelsieve.limits import Limits
from labelsieve_client import InvalidInputError, ResourceExhaustedError
from labelsieve_client.v1 import labelsieve_pb2 as pb
from labelsieve_client.v1.labelsieve_pb2_grpc import LabelSieveServiceStub
from labelsieve_service.operating.capacity import Capacity
from labelsieve_service.rest_api import json_size
from labelsieve_service.settings import Settings
from tests.support import samples
from tests.support.answers import over_client, over_plain_grpc, post
from tests.support.programs import Service
from tests.support.samples import QUICK_REQUEST

LIMITS = {"request-mb": 1, "rows": 100, "columns": 20, "cells": 1000, "categories": 30, "classes": 5, "images": 8}
GZIP = {"Content-Encoding": "gzip"}


@pytest.fixture(scope="module")
def strict(model_dir):
    options = [f"--max-{name}={most}" for name, most in LIMITS.items()]
    with Service(*options, "--max-pixels", 1000, "--model-dir", model_dir) as running:
        yield running


def table_of(rows, columns):
    features = np.random.default_rng(0).normal(size=(rows, columns))
    return "estimate_noise", {"features": features.tolist(), "labels": features[:, 0].tolist(), "method": "ldnf"}


def with_categories(count):
    return "estimate_noise", table_of(50, 1)[1] | {"features": [[f"kind {row % count}"] for row in range(50)]}


def with_images(count):
    images, labels, _ = samples.pictures(count)
    return "detect_label_noise", {"images": images, "labels": labels, "model": "shapes"}


@pytest.mark.parametrize(
    ("name", "at_the_limit", "past_it"),
    [
        ("rows", table_of(100, 1), table_of(101, 1)),
        ("columns", table_of(20, 20), table_of(20, 21)),
        ("cells", table_of(100, 10), table_of(91, 11)),
        ("categories", with_categories(30), with_categories(31)),
        ("images", with_images(8), with_images(9)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_is_exact_and_names_its_option(strict, name, at_the_limit, past_it):
    assert post(strict, at_the_limit[0], **at_the_limit[1]).status_code == 200
    refusal = post(strict, past_it[0], **past_it[1])
    assert refusal.status_code == 413 and f"--max-{name}" in refusal.json()["detail"]
    for send in (over_client, over_plain_grpc):
        send(strict, at_the_limit[0], **at_the_limit[1])
        with pytest.raises(ResourceExhaustedError, match=f"--max-{name}"):
            send(strict, past_it[0], **past_it[1])


def test_too_many_classes_are_refused_and_too_large_an_image_is_skipped(strict):
    with pytest.raises(InvalidInputError, match="at most 5 classes"):
        over_client(strict, "detect_label_noise", labels=list(range(6)) * 10, features=np.arange(60))
    images = [samples.encoded(samples.picture("disc", size)) for size in ((40, 25), (40, 26))]
    [skipped] = over_client(strict, "detect_label_noise", labels=["disc"] * 2, images=images, model="shapes").skipped
    assert skipped.index == 1 and "1,000 pixels" in skipped.reason


@pytest.mark.parametrize("lines", [101, 100_000])
def test_an_upload_is_held_to_the_same_limits(strict, lines):
    table = "a,b\n" + "".join(f"{row % 7},{row % 5}\n" for row in range(lines))
    refusal = strict.http.post("/v1/estimate-noise", files={"file": table.encode()}, data={"label": "b"})
    assert refusal.status_code == 413 and "--max-rows" in refusal.json()["detail"]


def test_bytes_are_counted_however_they_come(strict):
    small, large = json.dumps(QUICK_REQUEST).encode(), b" " * 2**20 + b"{}"
    understated = gzip.compress(large) + gzip.compress(b" ")

    def status(content, headers=None):
        return strict.http.post("/v1/estimate-noise", content=content, headers=headers).status_code

    assert [status(large), status(iter([large])), status(gzip.compress(large), GZIP), status(understated, GZIP)] == [
        413
    ] * 4
    assert [status(iter([small])), status(gzip.compress(small), GZIP)] == [200, 200]
    assert [status(small, GZIP), status(small, {"Content-Encoding": "br"})] == [400, 415]
    assert strict.http.post("/v1/table-columns", files={"file": gzip.compress(large)}).status_code == 413
    with pytest.raises(ResourceExhaustedError, match="--max-request-mb"):
        over_client(strict, "detect_label_noise", labels=["disc"], images=[large], model="shapes")


@pytest.mark.parametrize("compression", [grpc.Compression.NoCompression, grpc.Compression.Gzip])
def test_a_grpc_message_of_unstated_size_is_held_to_the_limit(strict, compression):
    with grpc.insecure_channel(strict.target) as channel, pytest.raises(grpc.RpcError) as refusal:
        request = pb.DetectLabelNoiseRequest(images=[bytes(2**21)])
        LabelSieveServiceStub(channel).DetectLabelNoise(request, compression=compression)
    assert refusal.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_shape_with_no_data_behind_it_costs_no_memory(service):
    request = pb.EstimateNoiseRequest(packed_labels={"type": "DATA_TYPE_FLOAT64", "shape": [2**32 - 1, 0]})
    with grpc.insecure_channel(service.target) as channel, pytest.raises(grpc.RpcError, match="--max-rows"):
        LabelSieveServiceStub(channel).EstimateNoise(request)


def test_the_defaults_take_a_million_rows_and_refuse_nothing_else_that_the_library_takes():
    stated = Capacity.of(Settings(max_memory_mb=4096)).limits
    assert stated.rows >= 10**6 and stated.cells >= 20 * 10**6 and stated.unpacked_bytes >= 20 * 20 * 10**6
    assert (stated.classes, stated.pixels) == (Limits.classes, Limits.pixels)


@given(st.integers(2, 9), st.integers(2, 9), st.text('\\",[]{} a'), st.integers(1, 50))
def test_a_json_body_is_measured_exactly_whatever_its_text_holds(rows, columns, text, piece_bytes):
    body = json.dumps({text: text, "labels": [text] * rows, "features": [[text] * columns] * rows}).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_size, "_HARMLESS_BYTES", 0)
        patch.setattr(json_size, "_PIECE_BYTES", piece_bytes)
        json_size.check_json_size(body, Limits(rows=rows, columns=columns, cells=rows * columns))
        for name, most in {"rows": rows - 1, "columns": columns - 1, "cells": rows * (columns - 1) - 1}.items():
            with pytest.raises(TooLargeError, match=name):
                json_size.check_json_size(body, Limits(**{name: most}))
