"""The mistakes that people really make: each is found, named and, where it can be, undone."""

import numpy as np
import pandas as pd
import pytest

from labelsieve import estimate_noise, filter_regression
from tests.support.answers import codes_of

ROWS = 600
WRONG = np.arange(7, ROWS, 50)


@pytest.fixture
def flats():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"area": rng.integers(30, 140, ROWS), "floor": rng.integers(0, 9, ROWS)}).astype(float)
    return frame, (300 + 4.1 * frame.area + 6 * frame.floor + rng.normal(0, 9, ROWS)).round().to_numpy(copy=True)


def transposed(values):
    return np.array([float(text[1] + text[0] + text[2:]) for text in map(str, values)])


@pytest.mark.parametrize(
    ("code", "slip"),
    [
        ("decimal", lambda values: values * 10),
        ("decimal", lambda values: values / 100),
        ("unit", lambda values: (values * 2.20462).round()),
        ("sign", np.negative),
        ("digits", transposed),
    ],
)
def test_a_slip_in_writing_is_named_and_undone(code, slip, flats):
    features, true = flats
    labels = true.copy()
    labels[WRONG] = slip(true[WRONG])
    wrong, result = labels != true, filter_regression(features, labels)
    assert (result.keep != wrong).all()
    assert set(result.slip[wrong]) == {code} and set(result.slip[~wrong]) == {None}
    assert (result.suggested[wrong] == true[wrong]).all()
    assert (result.noise == labels - result.suggested).all()


def test_a_lone_slip_is_undone_and_the_interval_stays_the_forecasts(flats):
    features, labels = flats
    true, labels[5] = labels[5], labels[5] * 10
    result = estimate_noise(features, labels)
    assert (result.slip[5], result.suggested[5]) == ("decimal", true)
    assert 20 < result.upper[5] - result.lower[5] < 60


def test_errors_of_no_particular_kind_are_not_given_a_name(flats):
    features, labels = flats
    labels[::10] += np.random.default_rng(0).normal(0, 400, 60).round()
    result = filter_regression(features, labels)
    assert (~result.keep).sum() > 45 and np.not_equal(result.slip, None).sum() <= 4


def test_labels_that_changed_places_with_a_column_do_not_vouch_for_each_other(flats):
    features, labels = flats
    true = labels.copy()
    labels[WRONG], features.loc[WRONG, "area"] = features.area[WRONG], true[WRONG]
    result = filter_regression(features, labels)
    assert np.flatnonzero(~result.keep).tolist() == WRONG.tolist()
    assert set(result.slip[WRONG]) == {"exchange"} and (result.suggested[WRONG] == true[WRONG]).all()


def test_shares_that_mirror_each_other_are_no_exchange():
    rng = np.random.default_rng(0)
    ours = np.where(rng.random(ROWS) < 0.03, rng.normal(68, 5, ROWS), rng.normal(28, 5, ROWS))
    theirs = 96 - ours + rng.normal(0, 1.5, ROWS)
    assert filter_regression(theirs.round(1), ours.round(1)).keep_ratio > 0.995


@pytest.mark.parametrize("distance", [1, -1, 2])
def test_a_block_that_slid_is_found_and_put_back(distance, flats):
    features, true = flats
    labels = true.copy()
    labels[200:230] = np.roll(true, distance)[200:230]
    result = filter_regression(features, labels)
    assert (~result.keep[200:230]).sum() >= 27 and (~result.keep).sum() <= 31
    assert (result.slip[200:230] == "shift").sum() >= 27 and (result.suggested == true)[200:230].sum() >= 25


def test_a_series_with_its_own_past_as_a_feature_has_not_slid():
    walk = 500 + np.random.default_rng(0).normal(0, 3, ROWS + 1).cumsum()
    assert filter_regression(walk[:-1], walk[1:]).keep.all()


def test_a_default_inside_the_range_is_flagged_where_it_does_not_fit_and_is_named(flats):
    features, true = flats
    labels = true.copy()
    labels[::20] = 650
    result = filter_regression(features, labels)
    assert not result.keep[np.abs(labels - true) > 50].any() and result.keep[labels != 650].all()
    assert codes_of(result) == ["repeated_value"] and "650" in result.warnings[0].message


def test_a_round_value_that_draws_the_labels_near_it_is_no_default(flats):
    features, labels = flats
    labels[np.abs(labels - 650) < 20] = 650
    assert filter_regression(features, labels).keep.all()


def test_doubtful_holds_every_flag_at_any_cut_and_equals_the_flags_without_a_probability(flats):
    for options in ({"top_k": 200}, {"false_discovery_rate": 0.5}, {}):
        result = filter_regression(*flats, **options)
        assert result.doubtful[~result.keep].all()
    result = filter_regression(*flats, method="ldnf")
    assert (result.doubtful != result.keep).all() and set(result.slip) == {None}
