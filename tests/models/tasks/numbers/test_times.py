"""Dates as features, and dates and durations as labels."""

import numpy as np
import pandas as pd
import pytest

from labelsieve import detect_label_noise, filter_regression
from tests.support import samples

DAYS = pd.date_range("2021-01-01", periods=730)


@pytest.mark.parametrize("days", [DAYS, DAYS.date, DAYS.strftime("%Y-%m-%d")], ids=["pandas", "dates", "ISO 8601"])
def test_weekends_and_seasons_are_learnt(days):
    usual = 9000 - 1500 * (DAYS.day_of_week >= 5) + 600 * np.sin(DAYS.day_of_year / 58)
    births = np.random.default_rng(0).normal(usual, 80).round()
    births[[4, 102]] -= 1500  # two Tuesdays with a weekend's count
    assert np.flatnonzero(~filter_regression(pd.DataFrame({"day": days}), births).keep).tolist() == [4, 102]


def test_a_class_that_follows_the_weekday_is_learnt():
    labels = np.where(DAYS.day_of_week >= 5, "closed", "open")
    labels[::40] = np.where(labels[::40] == "open", "closed", "open")
    flagged = detect_label_noise(labels, features=pd.DataFrame({"day": DAYS})).flagged
    assert flagged[::40].mean() > 0.8 and flagged.sum() == flagged[::40].sum()


def test_ldnf_sees_a_date_as_one_number():
    labels = np.random.default_rng(0).normal(size=len(DAYS))
    seconds = (DAYS - pd.Timestamp(0)).total_seconds()
    by_date, by_number = (filter_regression(days, labels, method="ldnf") for days in (DAYS, seconds))
    assert (by_date.score == by_number.score).all()


@pytest.mark.parametrize("label", ["arrival", "duration"])
def test_an_error_of_hours_is_found_in_a_year_of_flights(label):
    flights = samples.flights()
    result = filter_regression(flights[["departure", "miles"]], flights[label])
    assert np.flatnonzero(~result.keep).tolist() == [9]
    assert result.noise[9] == pytest.approx(5 * 3600, abs=1800) and not (result.suggested % 60).any()
