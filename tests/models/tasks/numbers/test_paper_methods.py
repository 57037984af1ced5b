import doctest
import inspect

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import minmax_scale

from labelsieve import InputError, estimate_noise, filter_regression
from labelsieve.learning.folds import assign_folds
from labelsieve.tasks.numbers.methods import METHODS
from tests.support import samples


def by_distance_from(row, points, among):
    others = np.array([other for other in among if other != row])
    return others[np.argsort(np.linalg.norm(points[others] - points[row], axis=1))]


@pytest.mark.parametrize("columns", [3, 40])
def test_ldnf_equals_five_neighbour_regressors_each_fitted_on_one_fifth(columns):
    rng = np.random.default_rng(0)
    features, labels = rng.normal(size=(200, columns)) * rng.uniform(1, 1000, columns), rng.normal(size=200)
    points, part = minmax_scale(features), assign_folds(200, 5, seed=7)
    models = np.array(
        [KNeighborsRegressor(3).fit(points[part == k], labels[part == k]).predict(points) for k in range(5)]
    )

    result = estimate_noise(features, labels, method="ldnf", seed=7)

    np.testing.assert_allclose([result.lower, result.upper], [models.min(axis=0), models.max(axis=0)], atol=1e-12)
    np.testing.assert_allclose(result.noise, labels - (models.min(axis=0) + models.max(axis=0)) / 2, atol=1e-12)
    assert (result.score == np.abs(result.noise)).all()


def test_cdf_never_drops_a_label_inside_its_interval():
    features, labels, _ = samples.table()
    result = filter_regression(features, labels, method="cdf")
    inside = (result.lower <= labels) & (labels <= result.upper)
    assert result.keep[inside].all()
    assert not result.keep[~inside].all()


@pytest.mark.parametrize("alpha", [0.3, 1.5, 6])
def test_reg_enn_removes_rows_as_it_goes(alpha):
    features, labels, _ = samples.table(120, wrong=12)
    points, remaining = minmax_scale(features), list(range(120))
    for row in range(120):
        around = labels[by_distance_from(row, points, remaining)[:9]]
        if len(around) == 9 and abs(labels[row] - around.mean()) > alpha * around.std():
            remaining.remove(row)

    result = filter_regression(features, labels, method="reg_enn", parameters={"alpha": alpha})

    assert np.flatnonzero(result.keep).tolist() == remaining != list(range(120))


def test_disc_enn_drops_a_row_that_its_neighbours_outvote():
    features, labels, _ = samples.table(120, wrong=12)
    bins = np.digitize(labels, np.linspace(labels.min(), labels.max(), 7)[1:-1])
    points = minmax_scale(features)
    votes = [np.bincount(bins[by_distance_from(row, points, range(120))[:9]], minlength=6) for row in range(120)]

    result = filter_regression(features, labels, method="disc_enn", parameters={"bins": 6})

    assert result.keep.tolist() == [votes[row][bins[row]] == votes[row].max() for row in range(120)]


def test_a_larger_capacity_makes_ldnf_drop_less_and_it_warns_of_its_cut():
    features, labels, _ = samples.table()
    usual = filter_regression(features, labels, method="ldnf")
    assert filter_regression(features, labels, method="ldnf", parameters={"h": 150}).keep_ratio > usual.keep_ratio
    assert [warning.code for warning in usual.warnings] == ["blind_cut"]


@pytest.mark.parametrize("method", ["reg_enn", "disc_enn"])
def test_the_editing_methods_need_features(method):
    with pytest.raises(InputError, match="send features"):
        filter_regression(labels=range(20), predictions=range(20), method=method)


@pytest.mark.parametrize("method", METHODS)
def test_the_example_in_each_methods_docstring_holds(method):
    outcome = doctest.testmod(inspect.getmodule(METHODS[method]))
    assert outcome.attempted and not outcome.failed
