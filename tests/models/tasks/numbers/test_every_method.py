"""One battery over every method for numeric labels."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from labelsieve import InputError, filter_regression
from labelsieve.tasks.numbers.methods import METHODS
from labelsieve_service.cache.memory import MemoryCache
from tests.support import samples
from tests.support.answers import as_json, with_cache

pytestmark = pytest.mark.parametrize("method", METHODS)

numbers = st.floats(-1e300, 1e300) | st.integers(-3, 3)


def assert_sound(result, rows):
    for field in (result.suggested, result.lower, result.upper, result.noise, result.score):
        assert field.shape == (rows,)
        assert np.flatnonzero(~np.isfinite(field)).tolist() == [row.index for row in result.skipped]
    is_outside = (result.suggested < result.lower) | (result.suggested > result.upper)
    assert not is_outside[np.equal(result.slip, None)].any()
    assert result.keep_ratio == result.keep.mean()
    assert 0 <= result.noise_rate <= 1


def test_gross_errors_rank_high_and_their_noise_has_the_right_sign(method):
    features, labels, wrong = samples.table(400, wrong=20)
    result = filter_regression(features, labels, method=method)
    assert roc_auc_score(wrong, result.score) > 0.9
    assert (np.sign(result.noise) == np.sign(labels - samples.table(400)[1]))[wrong].all()


@settings(max_examples=25)
@given(st.lists(st.tuples(numbers | st.none(), numbers | st.none() | st.sampled_from("ab"), numbers), min_size=30))
def test_any_table_gets_a_sound_answer(method, rows):
    result = filter_regression([row[:2] for row in rows], [row[2] for row in rows], method=method)
    assert_sound(result, len(rows))


@pytest.mark.parametrize("rows", [0, 1, 3, 12])
def test_a_tiny_table_gets_an_answer_or_is_told_how_many_rows_are_needed(method, rows):
    features, labels, _ = samples.table(rows)
    try:
        assert_sound(filter_regression(features, labels, method=method), rows)
    except InputError as error:
        assert "at least" in str(error)


@pytest.mark.parametrize("label", [0.0, 0.1, -7e200])
def test_equal_labels_are_all_kept(method, label):
    result = filter_regression(samples.table(60)[0], [label] * 60, method=method)
    assert_sound(result, 60)
    assert result.keep.all() and (result.suggested == label).all()


def test_rows_without_a_label_are_skipped_and_change_nothing_else(method):
    features, labels, _ = samples.table(100, wrong=5)
    with_gaps = np.insert(labels, [0, 50], np.nan)

    result = filter_regression(np.insert(features, [0, 50], 1e9, axis=0), with_gaps, method=method)

    assert_sound(result, 102)
    assert [row.index for row in result.skipped] == [0, 51]
    assert result.keep[[0, 51]].all()
    assert (np.delete(result.score, [0, 51]) == filter_regression(features, labels, method=method).score).all()


def test_constant_and_empty_columns_change_nothing(method):
    features, labels, _ = samples.table(100, wrong=5)
    padded = [[*row, 7, None, "same"] for row in features]
    assert as_json(filter_regression(padded, labels, method=method)) == as_json(
        filter_regression(features, labels, method=method)
    )


def test_a_text_column_is_used(method):
    rng = np.random.default_rng(0)
    kinds = rng.choice(["north", "south", "west"], 200)
    labels = np.select([kinds == "north", kinds == "south"], [100.0, 200.0], 300.0) + rng.normal(size=200)
    labels[1] += 100 if labels[1] < 250 else -100
    features = [[kind, None if row % 9 == 0 else rng.normal()] for row, kind in enumerate(kinds)]
    result = filter_regression(features, labels, method=method)
    assert not result.keep[1] and abs(result.noise[1]) > 60


def test_units_do_not_change_the_verdicts(method):
    features, labels, _ = samples.table(150, wrong=10)
    scaled = filter_regression(features * [2.0**40, 2.0**-40, 1], labels * 2.0**30, method=method)
    assert (scaled.keep == filter_regression(features, labels, method=method).keep).all()


def test_the_answer_is_the_same_cached_or_not_and_on_one_thread_or_two(method, monkeypatch):
    rng = np.random.default_rng(0)
    features = rng.integers(0, 2, (600, 20))  # many ties among neighbours
    labels, cache = features[:, :4].sum(axis=1) + rng.normal(0, 0.2, 600), MemoryCache(2**24)
    first = with_cache(cache, "filter_regression", features=features, labels=labels, method=method)
    second = with_cache(cache, "filter_regression", features=features, labels=labels, method=method)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = filter_regression(features, labels, method=method)

    assert (first.cached, second.cached) == (False, True)
    assert as_json(first) == as_json(second) == as_json(alone)


def test_a_larger_review_budget_flags_a_superset(method):
    features, labels, _ = samples.table(150, wrong=15)
    few, many = (~filter_regression(features, labels, method=method, top_k=k).keep for k in (3, 10))
    assert (few.sum(), many.sum()) == (3, 10)
    assert many[few].all()


def test_the_callers_arrays_are_left_alone(method):
    features, labels, _ = samples.table(60)
    features[3, 1] = np.nan
    features.flags.writeable = labels.flags.writeable = False
    assert_sound(filter_regression(features, labels, method=method), 60)
