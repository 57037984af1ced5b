import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import torch
from scipy import sparse

from labelsieve import InputError
from labelsieve.data.columns import kind_of
from labelsieve.data.features import read_features
from labelsieve.data.keys import read_keys
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.limits import LIBRARY_LIMITS

FRAME = pd.DataFrame(
    {
        "count": pd.array([1, None, 3], dtype="Int64"),
        "kind": pd.Categorical(["b", "a", None]),
        "note": pd.array([None, "x", "x"], dtype="string"),
        "day": pd.to_datetime(["1970-01-02", None, "1970-01-01"]),
        "sold": [True, False, True],
    },
    index=[7, 8, 9],
)
ARROW = pa.Table.from_pandas(FRAME, preserve_index=False)
ROWS = [
    [1, "b", None, datetime.date(1970, 1, 2), True],
    [None, "a", "x", None, False],
    [3, "", "x", "1970-01-01", True],
]
VECTORS = np.random.default_rng(0).normal(size=(3, 128))


def kinds_of(features):
    return [kind_of(column).value for column in read_features(features, 3, LIBRARY_LIMITS).columns]


def values_of(features):
    return FeatureMatrix.of(read_features(features, 3, LIBRARY_LIMITS)).values


@pytest.mark.parametrize(
    "features",
    [FRAME, ARROW, ARROW.to_batches()[0], pl.from_arrow(ARROW), ROWS],
    ids=["pandas", "arrow", "batch", "polars", "lists"],
)
def test_every_kind_of_frame_reads_like_its_rows_as_lists(features):
    assert kinds_of(features) == ["number", "category", "category", "time", "number"]
    np.testing.assert_array_equal(
        values_of(features), [[1, 86400, 1, 0, np.nan], [np.nan, np.nan, 0, 1, 0], [3, 0, 1, np.nan, 0]]
    )


def test_records_go_by_their_keys_in_any_order():
    records = [{"b": 1, "a": "x"}, {"a": "y", "b": 2}, {"b": 3}]
    np.testing.assert_array_equal(values_of(records), [[1, 0], [2, 1], [3, np.nan]])


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        (pd.Categorical([10115, 80331, 10115]), "category"),
        (pd.cut([1, 5, 9], 2), "category"),
        (pd.interval_range(0, 3), "category"),
        (pd.period_range("2020-01", periods=3, freq="M"), "time"),
        (pd.date_range("2020-01-01", periods=3, tz="Asia/Tokyo", unit="ns"), "time"),
        (pd.to_timedelta([1, 2, None], "s"), "number"),
        (pd.arrays.SparseArray([0.0, 1, 0]), "number"),
        ([VECTORS[0], None, VECTORS[2]], "embedding"),
    ],
)
def test_a_typed_column_keeps_its_kind(column, kind):
    assert kinds_of(pd.DataFrame({"x": column})) == [kind]


def test_only_numbers_that_differ_in_nothing_but_position_are_an_embedding():
    measurements = [f"level of {chr(97 + at // 26)}{chr(97 + at % 26)}" for at in range(128)]
    for features in (VECTORS, VECTORS.tolist(), pd.DataFrame(VECTORS).add_prefix("e"), pl.DataFrame({"e": VECTORS})):
        assert kinds_of(features) == ["embedding"] and (values_of(features) == VECTORS).all()
    assert kinds_of(pd.DataFrame(VECTORS, columns=measurements)) == ["number"] * 128
    assert kinds_of(pd.DataFrame(VECTORS).assign(shop=list("aab"))) == ["embedding", "category"]


def test_a_word_among_numbers_does_not_turn_them_into_categories():
    for features in ([[1.5], ["?"], [2.5]], pd.DataFrame({"x": [1.5, "?", 2.5]})):
        np.testing.assert_array_equal(values_of(features), [[1.5, np.nan], [np.nan, 0], [2.5, np.nan]])


@pytest.mark.parametrize(
    "matrix",
    [
        sparse.eye(3).tocsr(),
        sparse.coo_array(np.eye(3)),
        torch.eye(3, dtype=torch.bfloat16),
        torch.eye(3, requires_grad=True),
        torch.eye(3).to_sparse(),
    ],
    ids=["csr", "coo", "bfloat16", "gradients", "sparse tensor"],
)
def test_sparse_matrices_and_tensors_are_tables(matrix):
    np.testing.assert_array_equal(values_of(matrix), np.eye(3))


def test_a_masked_value_is_missing():
    np.testing.assert_array_equal(values_of(np.ma.masked_equal([1, -9, 2], -9)), [[1], [np.nan], [2]])


def test_a_column_of_another_type_is_refused_by_its_place():
    with pytest.raises(InputError, match=r"features\[0\]\[1\] is neither"):
        values_of(pa.table({"a": [1, 2, 3], "b": [{"x": 1}] * 3}))


def test_rows_without_a_group_do_not_form_one():
    assert read_keys(["a", None, "a", None, 7], "groups", 5, LIBRARY_LIMITS).codes.tolist() == [0, 1, 0, 2, 3]
