import asyncio
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import torch
from scipy import sparse

import labelsieve
from labelsieve_client import (
    AsyncClient,
    Client,
    DeadlineExceededError,
    InvalidInputError,
    LabelSieveError,
    UnavailableError,
    parts,
)
from tests.support import samples
from tests.support.answers import as_json, post
from tests.support.programs import Service, free_port

FEATURES, LABELS, _ = samples.table(60, wrong=4)


@pytest.fixture
def client(service):
    with Client(service.target) as opened:
        yield opened


@pytest.mark.parametrize("library", [lambda frame: frame, pa.table, pl.from_pandas], ids=["pandas", "arrow", "polars"])
def test_a_data_frame_of_any_library_and_types_gets_the_librarys_answer(client, library):
    frame = pd.DataFrame(FEATURES.astype(np.float32), columns=list("abc")).assign(
        kind=pd.Categorical(["a", "b", None] * 20),
        count=pd.array([1, None, 3] * 20, dtype="Int64"),
        day=pd.date_range("2020-01-01", periods=60),
        moment=pd.date_range("2020-01-01", periods=60, freq="h", tz="Asia/Tokyo"),
        wait=pd.to_timedelta(np.arange(60), "min"),
        sold=[True, False] * 30,
        place=list(FEATURES[:, :2]),
        price=LABELS,
    )
    request = {"features": library(frame.drop(columns="price")), "labels": library(frame)["price"]}
    result = client.filter_regression(**request)
    assert as_json(result) == as_json(labelsieve.filter_regression(**request))
    assert as_json(result) == as_json(labelsieve.filter_regression(frame.drop(columns="price"), LABELS))
    assert (result.keep.dtype, result.score.dtype) == (bool, np.float64)


@pytest.mark.parametrize(
    "features",
    [
        pd.DataFrame(FEATURES).assign(
            zip=pd.Categorical([80331, 10115, 50667] * 20),
            band=pd.cut(FEATURES[:, 0], 3),
            span=pd.interval_range(0, 6).repeat(10),
            month=pd.period_range("2020-01", periods=60, freq="M"),
        ),
        pa.table({"x": FEATURES[:, 0], "zip": pa.array([80331, 10115, 50667] * 20).dictionary_encode()}),
        sparse.coo_array(FEATURES),
        torch.tensor(FEATURES, dtype=torch.bfloat16, requires_grad=True),
    ],
    ids=["pandas", "arrow", "coo", "tensor"],
)
def test_rarer_containers_and_types_get_the_librarys_answer(client, features):
    assert as_json(client.estimate_noise(features, LABELS)) == as_json(labelsieve.estimate_noise(features, LABELS))


LONG_IDS = [2**60 + row % 6 for row in range(59)]


@pytest.mark.parametrize(
    "groups",
    [
        [*LONG_IDS, 0],
        [*LONG_IDS, None],
        [id * 2**10 + id % 8 for id in [*LONG_IDS, 0]],
        np.array([*LONG_IDS, 0], np.uint64),
        pd.Series([*LONG_IDS, None], dtype="Int64"),
        pa.array([*LONG_IDS, None]),
        pl.Series([*LONG_IDS, None]),
    ],
    ids=["ints", "a gap", "beyond int64", "uint64", "pandas", "arrow", "polars"],
)
def test_long_ids_and_masked_labels_arrive_as_they_are(client, groups):
    request = {"features": FEATURES, "labels": np.ma.masked_less(LABELS, 3), "method": "ldnf"}
    expected = as_json(labelsieve.estimate_noise(**request, groups=[*map(str, LONG_IDS), "last"]))
    assert as_json(client.estimate_noise(**request, groups=groups)) == expected
    assert as_json(labelsieve.estimate_noise(**request, groups=groups)) == expected


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("classes", [None, ["ant", "bee", "cat"]])
def test_probability_columns_that_are_named_by_class_go_by_name(client, library, classes):
    probabilities, codes, wrong = samples.predictions(300, wrong=9)
    names = np.array(["cat", "ant", "bee"])
    request = {"probabilities": library(dict(zip(names.tolist(), probabilities.T, strict=True))), "classes": classes}
    for caller in (client, labelsieve):
        assert caller.detect_label_noise(names[codes], **request).flagged.tolist() == wrong.tolist()


def test_the_asyncio_client_gives_the_same_answers_and_errors(service, client):
    async def scenario():
        async with AsyncClient(service.target) as other:
            with pytest.raises(InvalidInputError, match="at least"):
                await other.estimate_noise(FEATURES[:2], LABELS[:2])
            return await asyncio.gather(
                other.filter_regression(FEATURES, LABELS), other.estimate_noise(FEATURES, LABELS)
            )

    expected = [client.filter_regression(FEATURES, LABELS), client.estimate_noise(FEATURES, LABELS)]
    assert as_json(asyncio.run(scenario())) == as_json(expected)


@pytest.mark.parametrize(
    "cut",
    [{}, {"top_k": 3}, {"top_k": 0}, {"threshold": 0.6}, {"false_discovery_rate": 0.2}, {"false_discovery_rate": 0}],
)
def test_images_sent_in_several_calls_get_the_answer_of_one(client, model, monkeypatch, cut):
    monkeypatch.setattr(parts, "CHUNK_IMAGES", 4)
    images, labels, _ = samples.pictures(24, wrong=14)
    labels[:4], images[9], images[12] = [None] * 4, b"broken", images[10]

    merged = as_json(client.detect_label_noise(labels, images=images, model="shapes", self_test=True, **cut))

    whole = as_json(labelsieve.detect_label_noise(labels, images=images, model=model, self_test=True, **cut))
    assert merged == whole


def test_a_backbone_embeds_in_several_calls_and_judges_in_one(client, service, backbone_path, monkeypatch):
    monkeypatch.setattr(parts, "CHUNK_IMAGES", 7)
    images, labels, wrong = samples.pictures(40, wrong=3)
    labels[5], images[20] = None, b"broken"

    chunked = client.detect_label_noise(labels, images=images, model="dino")

    whole = post(service, "detect_label_noise", labels=labels, images=images, model="dino").json()
    assert as_json(chunked) == as_json(whole) and whole["cached"]
    assert chunked.flagged.tolist() == wrong.tolist() and [row.index for row in chunked.skipped] == [5, 20]
    assert client.embed_images(images[19:21], "dino").skipped[0].index == 1


def test_embeddings_of_another_model_are_refused(client, backbone_path):
    images, labels, _ = samples.pictures(2)
    with pytest.raises(LabelSieveError, match="not the one that made"):
        client.detect_label_noise(labels, embeddings=client.embed_images(images, "dino"), model="shapes")


def test_an_error_in_a_later_call_names_the_row_of_the_whole(client, monkeypatch):
    monkeypatch.setattr(parts, "CHUNK_IMAGES", 4)
    images, labels, _ = samples.pictures(10)
    with pytest.raises(InvalidInputError, match=r"labels\[9\] has decimals"):
        client.detect_label_noise([*labels[:9], 0.5], images=images, model="shapes")


def test_calls_are_split_by_size_too(monkeypatch):
    monkeypatch.setattr(parts, "CHUNK_BYTES", 10)
    assert [len(chunk) for chunk in parts.chunks_of([bytes(30), bytes(4), bytes(6), bytes(1)])] == [1, 2, 1]


def test_it_retries_until_the_service_is_up():
    port = free_port()
    with Client(f"127.0.0.1:{port}", retries=30) as client, ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.estimate_noise, FEATURES, LABELS)
        with Service("--grpc-port", port):
            assert len(waiting.result().score) == 60


def test_no_service_is_an_error_that_names_the_address():
    target = f"127.0.0.1:{free_port()}"
    with Client(target, retries=1) as client, pytest.raises(UnavailableError, match=target):
        client.estimate_noise(FEATURES, LABELS)


def test_a_silent_service_runs_into_the_deadline():
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        Client(f"127.0.0.1:{silent.getsockname()[1]}") as client,
        pytest.raises(DeadlineExceededError),
    ):
        client.with_timeout(0.2).estimate_noise(FEATURES, LABELS)


def test_an_option_of_the_wrong_type_is_named(client):
    with pytest.raises(InvalidInputError, match="top_k"):
        client.filter_regression(FEATURES, LABELS, top_k="five")


def test_it_imports_only_grpc_protobuf_and_numpy():
    script = """if True:
        import sys
        import google.protobuf.message, grpc, numpy
        before = {name.partition(".")[0] for name in sys.modules}
        import labelsieve_client
        print(*{name.partition(".")[0] for name in sys.modules} - before - sys.stdlib_module_names)
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["labelsieve_client"]
