"""Kinds of table on which right labels are easily taken for wrong ones, or wrong ones are easily hidden."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.datasets import load_iris
from sklearn.metrics import f1_score, roc_auc_score

from labelsieve import InputError, detect_label_noise
from tests.support.answers import codes_of
from tests.support.samples import blobs


def rare_defaults(rng):
    balance = rng.normal(size=(3000, 3))
    return balance, rng.random(3000) < expit(2.7 * balance[:, 0] - 6)


def survivors(rng):
    is_woman, deck, age = rng.random(1300) < 0.36, rng.choice(3, 1300, p=[0.25, 0.2, 0.55]), rng.gamma(5, 6, 1300)
    survived = rng.random(1300) < expit(2.5 * is_woman - 1.1 * deck - 0.035 * age + 1)
    return np.column_stack([is_woman, deck, age.round()]), survived


def votes(rng):
    features = rng.normal(size=(2500, 5))
    chances = softmax(features[:, :1] * [2.2, -2.2, 0.4, 0] + np.array([0, 0, 0.3, -0.9]), axis=1)
    return features, np.array(["yes", "no", "undecided", "abstain"])[rng.multinomial(1, chances).argmax(axis=1)]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("outcomes", [rare_defaults, survivors, votes])
def test_an_unlikely_outcome_is_a_right_label_and_a_warning_says_that_it_cannot_be_told(outcomes, seed):
    features, labels = outcomes(np.random.default_rng(0))
    result = detect_label_noise(labels, features=features, seed=seed)
    assert result.flagged.mean() <= 0.002 and "weak_model" in codes_of(result)


def test_a_grade_is_not_wrong_for_being_one_step_off_and_numeric_labels_are_suggested():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(1600, 6))
    grades = np.clip(5.6 + 0.7 * features[:, 0] + rng.normal(0, 0.5, 1600), 3, 8).round().astype(int)
    result = detect_label_noise(grades.astype(str), features=features)
    assert result.flagged.sum() <= 2 and result.doubtful.mean() < 0.03
    assert codes_of(result) == ["ordered_classes"] and "labelsieve filter" in result.warnings[0].message


def test_numbered_classes_that_leak_into_the_next_are_not_taken_for_grades():
    features, labels, true = blobs(600, 6, wrong=120)
    result = detect_label_noise(labels, features=features)
    assert f1_score(labels != true, result.flagged) > 0.95 and not codes_of(result)


@pytest.mark.parametrize("towns", [49, 51, 101, 250])
def test_clean_classes_are_left_alone_at_any_number_of_them(towns):
    rng = np.random.default_rng(0)
    labels = np.arange(20 * towns) // 20
    places = rng.uniform(0, 10, (towns, 2))[labels] + rng.normal(0, 0.03, (len(labels), 2))
    result = detect_label_noise(labels, features=places)
    assert not result.flagged.any() and np.mean(result.suggested == labels) > 0.97


def test_many_classes_are_all_learnt_from_a_category_of_many_values():
    shops = np.random.default_rng(0).integers(120, size=2400)
    labels = np.r_[(shops[:10] // 2 + 7) % 60, shops[10:] // 2]
    result = detect_label_noise(labels, features=[[f"shop {shop}"] for shop in shops])
    assert (result.suggested == shops // 2).all()
    assert result.flagged[:10].sum() >= 8 and not result.flagged[10:].any()


def test_an_unrelated_category_of_many_values_does_no_harm():
    features, labels, _ = blobs(900, 30, columns=30)
    shops = np.random.default_rng(1).integers(200, size=900)
    rows = [[*row, f"shop {shop}"] for row, shop in zip(features.tolist(), shops, strict=True)]
    assert not detect_label_noise(labels, features=rows).flagged.any()


@pytest.mark.parametrize("classes", [3, 30])
def test_one_group_with_nearly_all_of_the_rows_is_not_judged_by_the_few_others(classes):
    features, labels, _ = blobs(1000, classes, columns=30)
    groups = np.where(np.arange(1000) < 10, np.arange(1000), -1)
    assert not detect_label_noise(labels, features=features, groups=groups).flagged.any()


def test_a_rare_class_that_is_never_the_likeliest_still_shows_its_flips():
    rng = np.random.default_rng(0)
    true = rng.random(6000) < 0.02
    features = rng.normal(size=(6000, 3)) + np.outer(true, [1.8, 0, 0])
    labels = true | (np.arange(6000) < 60)
    result = detect_label_noise(labels, features=features)
    assert not any("no more than chance" in warning.message for warning in result.warnings)
    assert roc_auc_score(labels != true, result.score) > 0.99
    assert result.doubtful[labels != true].mean() > 0.7 and result.flagged[true].mean() < 0.1


def test_a_row_with_no_measurements_is_not_judged_by_the_medians():
    features, labels, true = blobs(340, wrong=6, separation=0)
    features += 3 * true[:, None]
    features[-3:] = np.nan
    result = detect_label_noise(labels, features=features)
    assert result.flagged[:6].all() and (result.probability[-3:] < 0.1).all()


@pytest.mark.parametrize("names", [["setosa", "versicolor", "virginica"], [0, 1, 2]])
@pytest.mark.parametrize("seed", range(3))
def test_misfiled_irises_are_flagged_and_those_on_the_border_are_not(names, seed):
    features, labels = load_iris(return_X_y=True)
    labels[[3, 20, 60, 120, 140]] = [2, 1, 0, 0, 0]
    result = detect_label_noise(np.array(names)[labels], features=features, seed=seed)
    assert np.flatnonzero(result.flagged).tolist() == [3, 20, 60, 120, 140]


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_running_number_in_a_file_sorted_by_label_vouches_for_nobody(is_shuffled):
    features, labels, true = blobs(wrong=12)
    numbers = 1000 + 10 * np.argsort(np.argsort(labels, kind="stable"))
    order = np.arange(300) if is_shuffled else np.argsort(numbers)
    result = detect_label_noise(labels[order], features=np.column_stack([features, numbers])[order])
    assert result.flagged.tolist() == detect_label_noise(labels[order], features=features[order]).flagged.tolist()
    assert f1_score((labels != true)[order], result.flagged) > 0.95 and codes_of(result) == ["running_number"]


def test_a_running_number_from_before_the_labels_changed_is_evidence():
    labels = np.arange(300) // 100
    labels[[20, 50, 150, 250, 270]] = [1, 2, 0, 0, 1]
    features = np.column_stack([np.arange(300), np.random.default_rng(0).normal(size=300)])
    assert np.flatnonzero(detect_label_noise(labels, features=features).flagged).tolist() == [20, 50, 150, 250, 270]


@pytest.mark.parametrize("cell", [1e9, -1e30])
def test_one_absurd_cell_hides_no_error(cell):
    features, labels, true = blobs(400, 2, columns=1, wrong=20, separation=9)
    features[100, 0] = cell
    flagged = detect_label_noise(labels, features=features).flagged
    assert np.delete(flagged, 100).tolist() == np.delete(labels != true, 100).tolist()


def test_an_interaction_among_idle_columns_is_learnt():
    features = np.random.default_rng(0).choice([-1, 1], (1000, 8)) + np.random.default_rng(1).normal(0, 0.2, (1000, 8))
    true = features[:, 0] * features[:, 1] > 0
    labels = true ^ (np.arange(1000) < 50)
    assert f1_score(labels != true, detect_label_noise(labels, features=features).flagged) > 0.95


def test_thousands_of_tiny_classes_are_refused_before_they_are_learnt():
    with pytest.raises(InputError, match="5000 different values in 15000 rows"):
        detect_label_noise([f"c{row // 3}" for row in range(15_000)], features=np.arange(15_000.0))
