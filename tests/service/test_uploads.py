import io

import pandas as pd
import pytest

from labelsieve import filter_regression
from tests.support import samples
from tests.support.files import flats

FEATURES, LABELS, WRONG = samples.table(80, wrong=3)
FRAME = pd.DataFrame(FEATURES, columns=list("abc")).assign(price=LABELS, kind=["low", "high"] * 40)


def upload(service, path, content=None, **fields):
    return service.http.post(f"/v1/{path}", files={"file": ("t", content or FRAME.to_parquet())}, data=fields)


def test_an_upload_gets_the_librarys_answer_with_its_labels_and_columns(service):
    answer = upload(service, "filter-regression", label="Price", ignore=["kind", "c"], seed="2").json()
    assert answer["score"] == filter_regression(FEATURES[:, :2], LABELS, seed=2).score.tolist()
    assert answer["labels"] == LABELS.tolist()
    assert [column["use"] for column in answer["columns"]] == ["number", "number", "ignored", "label", "ignored"]


def test_the_kept_rows_come_back_in_the_uploads_format(service):
    kept = upload(service, "filter-regression", label="price", download="kept").content
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(kept)), FRAME[~WRONG].reset_index(drop=True))


def test_an_upload_says_what_was_assumed_and_where_its_rows_are(service):
    frame = flats().replace("North", "Düsseldorf").assign(id=range(100, 140))
    content = f"{frame.to_csv(index=False)}Total,,,{frame.price.sum()},\n".encode("cp1252")
    answer = upload(service, "filter-regression", content, label="price").json()
    assert [notice["code"] for notice in answer["assumed"]] == ["encoding", "not_data"]
    assert [answer[name][answer["keep"].index(False)] for name in ("lines", "ids")] == [11, "109"]
    assert b"Total" in upload(service, "filter-regression", content, label="price", download="kept").content


def test_an_upload_may_hold_its_images(service):
    images, labels, wrong = samples.pictures(10, wrong=2)
    content = pd.DataFrame({"image": images, "label": labels}).to_parquet()
    answer = upload(service, "detect-label-noise", content, label="label", model="shapes").json()
    assert answer["flagged"] == wrong.tolist()


def test_the_other_operations_take_an_upload_too(service):
    assert len(upload(service, "estimate-noise", label="price").json()["noise"]) == 80
    assert upload(service, "detect-label-noise", label="kind").json()["classes"] == ["high", "low"]


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        (None, {}, "label is missing"),
        (None, {"label": "prize"}, "did you mean 'price'"),
        (None, {"label": "price", "top_k": "many"}, "top_k is not usable"),
        (b"\x89PNG\r\n\x1a\n\x00\x81\x8d", {"label": "price"}, "not a table"),
    ],
)
def test_a_bad_upload_is_a_problem(service, content, fields, cause):
    response = upload(service, "filter-regression", content, **fields)
    assert response.status_code == 400 and cause in response.json()["detail"]


@pytest.mark.parametrize("content_type", ["multipart/form-data", "multipart/form-data; boundary=x", "text/plain"])
def test_a_broken_form_is_a_problem(service, content_type):
    response = service.http.post("/v1/table-columns", content=b"rubbish", headers={"Content-Type": content_type})
    assert response.status_code == 400
