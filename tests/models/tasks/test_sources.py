import numpy as np
import pandas as pd
import pytest

from labelsieve import detect_label_noise, filter_regression
from tests.support import samples
from tests.support.answers import codes_of

FEATURES, LABELS, _ = samples.table(400)
LABELS = LABELS + 10


def sites(count):
    return np.array(list("CABDEFGH"))[np.arange(400) % count]


@pytest.fixture(scope="module")
def annotated():
    features, _, true = samples.blobs(500, 2, separation=4)
    annotators = np.array(["ann", "bob", "cy", "di", "ed"])[np.arange(500) // 2 % 5]
    labels = np.where(annotators == "cy", np.random.default_rng(1).integers(2, size=500), true)
    return pd.DataFrame(features), labels, annotators, labels != true


def test_a_bad_annotators_errors_are_found_with_the_source(annotated):
    features, labels, annotators, wrong = annotated
    result = detect_label_noise(labels, features=features, sources=annotators)
    assert result.flagged[wrong].mean() > 0.9 and result.flagged[~wrong].sum() <= 2
    assert result.sources[0].source == "cy" and result.sources[0].noise_rate == pytest.approx(
        5 * wrong.mean(), abs=0.05
    )


def test_as_a_feature_a_bad_annotator_gets_a_notice(annotated):
    features, labels, annotators, _ = annotated
    result = detect_label_noise(labels, features=features.assign(who=annotators))
    assert "Where 'who' is 'cy'" in result.warnings[codes_of(result).index("bad_source")].message


@pytest.mark.parametrize("count", [3, 8])
def test_a_site_in_another_unit_is_flagged_and_restored_with_the_source(count):
    is_c = sites(count) == "C"
    result = filter_regression(FEATURES, np.where(is_c, LABELS / 2.20462, LABELS), sources=sites(count))
    assert result.flagged.tolist() == is_c.tolist() and set(result.slip[is_c]) == {"unit"}
    np.testing.assert_allclose(result.suggested[is_c], LABELS[is_c])
    assert result.sources[0].habit == "reads 0.45 of the others, as kilograms do of pounds"


def test_as_a_feature_such_a_site_gets_a_notice():
    result = filter_regression(
        pd.DataFrame(FEATURES).assign(at=sites(8)), LABELS / np.where(sites(8) == "C", 2.20462, 1)
    )
    assert codes_of(result) == ["bad_source"] and "'C', the labels read 0.45 of" in result.warnings[0].message


def test_only_the_part_of_a_site_that_is_in_another_unit_is_flagged():
    wrong = (sites(5) == "C") & (np.arange(400) < 280)
    result = filter_regression(FEATURES, np.where(wrong, LABELS / 2.20462, LABELS), sources=sites(5))
    assert result.flagged.tolist() == wrong.tolist()


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("difference", [0.6, 5])
def test_a_real_difference_between_sites_is_flagged_in_neither_case(count, difference):
    labels = LABELS + difference * (sites(count) == "C")
    as_source = filter_regression(FEATURES, labels, sources=sites(count))
    assert as_source.keep.all() and ("source_differs" in codes_of(as_source)) == (difference == 5)
    assert filter_regression(pd.DataFrame(FEATURES).assign(at=sites(count)), labels).keep.all()


def test_a_difference_in_only_part_of_a_site_costs_the_other_part_nothing():
    labels = LABELS + 5 * ((sites(5) == "C") & (np.arange(400) < 280))
    assert filter_regression(FEATURES, labels, sources=sites(5)).keep[280:].all()


def test_a_sources_rows_do_not_vouch_for_each_other():
    features, _, true = samples.blobs(300)
    sources = np.where(np.arange(300) < 24, "scraper", sites(8)[:300])
    features[:24, 5] += 12
    labels = np.where(np.arange(300) < 24, 0, true)
    with_sources, without = (detect_label_noise(labels, features=features, sources=one) for one in (sources, None))
    assert with_sources.doubtful[labels != true].all() and not without.flagged[labels != true].any()
