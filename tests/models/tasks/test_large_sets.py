"""Sets that are learnt from in part. The sizes at which that starts are lowered here."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from labelsieve import detect_label_noise, filter_regression
from labelsieve.tasks.classes import look_alikes, probe, trees
from labelsieve.tasks.numbers.auto import blocks, study
from labelsieve.tasks.numbers.method import Rows
from tests.support import samples


@pytest.fixture
def fits(monkeypatch):
    """The blocks of 1,500 rows that had models of their own."""
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 1500)
    monkeypatch.setattr(blocks, "_RUNS_A_BLOCK", 15)
    monkeypatch.setattr(study, "_RISE_IN_ERROR_ALLOWED", 1.2)  # small blocks differ more by chance
    fitted, fit = [], study._first_forecast
    monkeypatch.setattr(study, "_first_forecast", lambda block, *rest: fitted.append(block) or fit(block, *rest))
    return fitted


def test_one_blocks_models_judge_all_the_others(fits):
    rng, (numbers, labels, _) = np.random.default_rng(1), samples.table(4500)
    shops, wrong = rng.integers(80, size=4500), np.arange(4500) % 50 == 0
    features = pd.DataFrame(numbers).assign(shop=shops.astype(str), day=np.datetime64("2024-01-01") + shops % 9)
    features.iloc[7::100, 2], features.iloc[8::400, 2] = np.nan, 1e200
    result = filter_regression(features, labels + rng.normal(0, 2, 80)[shops] + 12 * wrong)
    assert len(fits) == 1 and result.flagged[wrong].all() and result.flagged[~wrong].mean() < 0.002


@pytest.mark.parametrize("rows_a_shop", [8, 100])
def test_shops_that_the_first_block_has_not_seen_get_their_own_models_despite_its_bad_batch(fits, rows_a_shop):
    features, labels, _ = samples.table(4500)
    shops = np.arange(4500) // rows_a_shop
    labels += 4 * (shops % 15 == 7)
    [(first, _), *_] = blocks.blocks_of(Rows(labels, labels[:, None], None, 0))
    labels[first[:15]] *= 10
    flagged = filter_regression(pd.DataFrame(features).assign(shop=shops.astype(str)), labels).flagged
    assert len(fits) > 1 and np.delete(flagged, first[:15]).mean() < 0.002


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("columns", [6, 130])
def test_classes_are_learnt_from_a_sample_that_keeps_a_rare_one(monkeypatch, classes, columns):
    monkeypatch.setattr(probe, "ROWS_TO_LEARN_FROM", 1000)
    monkeypatch.setattr(trees, "_ROWS_THAT_SUFFICE", 300)
    features, labels, true = samples.blobs(4000, classes, columns, wrong=200)
    if classes > 2:
        labels[-12:] = true[-12:] = classes
        features[-12:, :classes], features[-12:, classes] = 0, 12
    result = detect_label_noise(labels, features=features)
    assert f1_score(labels != true, result.flagged) > 0.98
    assert result.suggested[-12:].tolist() == true[-12:].tolist()


@pytest.mark.parametrize("decimals", [1, 12])
def test_judging_like_rows_once_changes_next_to_nothing_and_treats_equal_rows_alike(monkeypatch, decimals):
    probabilities, labels, wrong = samples.predictions(6000, wrong=600, strength=2)
    probabilities = probabilities.round(decimals)
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    each = detect_label_noise(labels, probabilities=probabilities)
    monkeypatch.setattr(look_alikes, "_ROWS_TO_JUDGE", 600)
    once = detect_label_noise(labels, probabilities=probabilities)

    assert f1_score(wrong, once.flagged) == pytest.approx(f1_score(wrong, each.flagged), abs=0.03)
    assert np.abs(once.probability - each.probability).mean() < 0.01
    by_row = pd.DataFrame(probabilities).assign(label=labels, chance=once.probability).groupby([0, 1, 2, "label"])
    assert by_row.chance.nunique().max() == 1 and len(np.unique(once.probability)) < 3000


def test_a_rare_class_that_fills_more_than_its_share_of_the_sample_claims_no_right_labels(monkeypatch):
    monkeypatch.setattr(probe, "ROWS_TO_LEARN_FROM", 800)
    features, labels, true = samples.blobs(10_000, wrong=400)
    labels[-150:] = true[-150:] = 3
    features[-150:] = features[:450:3] + np.eye(6)[4] * 1.5
    result = detect_label_noise(labels, features=features)
    assert (result.suggested[true != 3] == 3).mean() < 0.005 and result.flagged[labels == true].mean() < 0.001


def test_the_tags_of_a_large_table_are_judged_in_parts_by_landmarks(monkeypatch):
    features, rng = np.random.default_rng(0).normal(size=(2400, 4)), np.random.default_rng(1)
    marks, wrong = features + np.roll(features, 1, axis=1) > 0.5, np.arange(2400) < 200
    marks[wrong, rng.integers(4, size=200)] ^= True
    labels = [np.flatnonzero(row).tolist() for row in marks]
    monkeypatch.setattr("labelsieve.learning.kernel_ridge.MOST_ROWS_IN_A_BLOCK", 1000)
    monkeypatch.setattr("labelsieve.tasks.tags.scores._ROWS_AT_ONCE", 1500)
    assert f1_score(wrong, detect_label_noise(labels, features=features).flagged) > 0.85
