import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve import filter_regression
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.tasks.numbers.auto.bands import Bands


def sales(seed, weeks):
    rng = np.random.default_rng(seed)
    features = np.column_stack([weeks(rng), rng.normal(size=1000)])
    return features, 50 + 5 * features[:, 1] + rng.normal(0, 0.3, 1000)


@pytest.mark.parametrize("weeks", [lambda rng: rng.integers(52, size=1000), lambda rng: rng.uniform(0, 52, 1000)])
@pytest.mark.parametrize("seed", range(3))
def test_a_week_that_differs_is_kept_and_an_error_within_it_is_found(weeks, seed):
    features, labels = sales(seed, weeks)
    holiday = np.flatnonzero(features[:, 0] // 1 == 25)
    labels[holiday] += 5
    labels[holiday[3]] *= 10
    assert np.flatnonzero(filter_regression(features, labels).flagged).tolist() == [holiday[3]]


def test_a_bad_batch_looks_the_same_and_is_doubtful():
    features, labels = sales(0, lambda rng: np.arange(1000))
    labels[400:410] += 9
    assert filter_regression(features, labels).doubtful[400:410].all()


def test_new_rows_do_not_excuse_each_other_by_sharing_a_week():
    features, labels = sales(0, lambda rng: np.r_[rng.integers(52, size=980), [52] * 20])
    labels[980:] *= 10
    assert filter_regression(features, labels, reference=np.arange(1000) < 980).flagged[980:].all()


def moved(values, labels, folds):
    bands = Bands(FeatureMatrix.of_numbers(values), np.ones(len(labels), bool), folds)
    return bands.allowed_for([np.zeros(len(labels))], labels)


def test_rows_of_one_fold_make_no_band():
    values, labels = np.arange(500.0)[:, None] // 20, np.random.default_rng(0).normal(size=500)
    labels[100:120] += 9
    assert np.flatnonzero(moved(values, labels, np.arange(500) % 5)).tolist() == list(range(100, 120))
    assert not moved(values, labels, np.arange(500) // 20 % 5).any()


@pytest.mark.parametrize("share", [0.02, 0.2, 0.4])
def test_independent_errors_seldom_make_a_band(share):
    rng, folds = np.random.default_rng(0), np.arange(600) % 5
    tables = [(rng.normal(size=(600, 8)).round(1), rng.normal(9 * (rng.random(600) < share))) for _ in range(60)]
    assert sum(moved(*table, folds).any() for table in tables) <= 6


@given(st.lists(st.tuples(st.sampled_from([0, 1, 2, np.nan]), st.sampled_from([0, 0.1, 5, -5])), min_size=1))
def test_no_forecast_moves_away_from_its_label(rows):
    values, labels = np.array(rows * 6, dtype=float).T
    centre = moved(values[:, None], labels, np.arange(len(labels)) % 5)
    assert (np.abs(labels - centre) <= np.abs(labels) + 1e-12).all()
