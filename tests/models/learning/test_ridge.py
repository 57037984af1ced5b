import numpy as np
import pytest
from sklearn.linear_model import Ridge as PlainRidge
from sklearn.metrics.pairwise import euclidean_distances

from labelsieve.learning.design import Design
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.nystrom import Nystrom
from labelsieve.learning.ridge import Ridge, ridge_predictions, with_intercept


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_each_fold_is_predicted_as_a_fit_on_the_others_would(precision):
    rng, folds = np.random.default_rng(0), np.arange(2000) % 5
    columns, weights = rng.normal(size=(2000, 8)).astype(precision), rng.integers(3, size=2000).astype(float)
    targets = columns[:, :2] + rng.normal(size=(2000, 2))
    ridge = Ridge(columns, targets, weights, folds, (1e5, 3), lambda found, rows: np.abs(found - targets[rows]).sum())

    def plain(rows):
        whole = with_intercept(columns).astype(float)
        return PlainRidge(3, fit_intercept=False).fit(whole[rows], targets[rows], weights[rows]).predict(whole)

    assert ridge.penalty == 3
    np.testing.assert_allclose(ridge.predictions[folds == 4], plain(folds != 4)[folds == 4], atol=1e-4)
    np.testing.assert_allclose(ridge.without_fold(0)[folds == 1], plain(folds > 1)[folds == 1], atol=1e-4)
    np.testing.assert_allclose(ridge_predictions(ridge.coefficients, columns, folds), ridge.predictions, atol=1e-5)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_rows_that_are_downdated_have_no_say(precision):
    rng, folds = np.random.default_rng(0), np.arange(500) % 5
    columns, is_wrong = rng.normal(size=(500, 8)).astype(precision), rng.random(500) < 0.3
    targets = columns[:, :2] + 5 * is_wrong[:, None]
    ridge, never_learnt = (
        Ridge(columns, targets, weights, folds, [3], lambda *_: 0) for weights in (np.ones(500), 1.0 - is_wrong)
    )
    ridge.downdate(is_wrong.astype(float))
    np.testing.assert_allclose(ridge.predictions, never_learnt.predictions, atol=1e-4)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_the_kernels_columns_give_the_kernel_back_though_landmarks_repeat(precision):
    points = np.random.default_rng(0).normal(size=(60, 3))[np.arange(90) % 60].astype(precision)
    columns, squares = Nystrom(points, 2.0).columns(points), euclidean_distances(points, squared=True)
    assert columns.shape[1] <= 60
    np.testing.assert_allclose(columns @ columns.T, np.exp(-2 * squares / np.median(squares)), atol=1e-3)


@pytest.mark.parametrize("columns", [4, 800])
def test_other_rows_get_the_design_that_they_would_have_had_among_the_first(columns):
    rng = np.random.default_rng(0)
    values = np.column_stack([rng.lognormal(size=(900, columns)), rng.integers(5, size=900), np.arange(900) % 100])
    values[::9, 0] = np.nan
    first = FeatureMatrix.of_numbers(values[:, :columns]).with_columns(values[:, columns:], is_category=True)
    rows = np.arange(20, 30)
    own, other = Design.of(first, 0), Design.of(first.take(rows), 0, like=first)
    np.testing.assert_allclose(other.linear, own.linear[rows], atol=1e-8)
    np.testing.assert_allclose(other.compressed, own.compressed[rows], atol=1e-8)
    assert other.many_valued[0].tolist() == own.many_valued[0][rows].tolist()
