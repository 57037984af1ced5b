import datetime

import numpy as np
import pandas as pd
from scipy import sparse

from labelsieve.inputs.table import read_groups, read_table


def test_a_data_frame_reads_like_its_rows_as_lists():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3], dtype="Int64"),
            "kind": pd.Categorical(["b", "a", None]),
            "note": pd.array([None, "x", "x"], dtype="string"),
            "day": pd.to_datetime(["1970-01-02", None, "1970-01-01"]),
            "sold": [True, False, True],
        }
    )
    rows = [
        [1, "b", None, datetime.date(1970, 1, 2), True],
        [None, "a", "x", None, False],
        [3, None, "x", datetime.date(1970, 1, 1), True],
    ]
    expected = [[1, 86400, 1, 0, np.nan], [np.nan, np.nan, 0, 1, 0], [3, 0, 1, np.nan, 0]]
    for features in (frame, rows):
        table = read_table(features, 3)
        np.testing.assert_array_equal(table.values, expected)
        assert table.is_category.tolist() == [False, False, False, True, True]


def test_a_word_among_numbers_does_not_turn_them_into_categories():
    table = read_table([[1.5], ["?"], [2.5]], 3)
    np.testing.assert_array_equal(table.values, [[1.5, np.nan], [np.nan, 0], [2.5, np.nan]])


def test_a_masked_value_is_missing():
    np.testing.assert_array_equal(read_table(np.ma.masked_equal([[1, -9]], -9), 1).values, [[1, np.nan]])


def test_a_sparse_matrix_is_a_table():
    np.testing.assert_array_equal(read_table(sparse.eye(3).tocsr(), 3).values, np.eye(3))


def test_rows_without_a_group_do_not_form_one():
    assert read_groups(["a", None, "a", None, 7], 5).tolist() == [0, 1, 0, 2, 3]
