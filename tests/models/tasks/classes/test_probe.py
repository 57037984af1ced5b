"""Class labels on table rows and embeddings."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_circles
from sklearn.metrics import f1_score

from labelsieve import InputError, clean_labels, detect_label_noise, probe_detector
from labelsieve_service.cache.memory import MemoryCache
from tests.support.answers import as_json, with_cache
from tests.support.samples import blobs


@pytest.mark.parametrize("shape", ["table", "embeddings", "rings", "categories"])
def test_the_classifier_suits_the_input(shape):
    features, labels, true = blobs(400, 2, wrong=40)
    if shape == "embeddings":
        features = features @ np.random.default_rng(1).normal(size=(6, 200)) + np.random.default_rng(2).normal(
            size=(400, 200)
        )
    elif shape == "rings":
        features, ring = make_circles(400, noise=0.05, factor=0.4, random_state=0)
        features = np.stack([features[ring == 0], features[ring == 1]], axis=1).reshape(400, 2)
    elif shape == "categories":
        features = [[f"shop {row % 20}", None if row % 7 == 0 else features[row, 5]] for row in range(400)]
    assert f1_score(labels != true, detect_label_noise(labels, features=features).flagged) > 0.95


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("separation", [0, 1, 2, 3])
def test_clean_classes_that_overlap_are_left_alone(classes, separation):
    features, labels, _ = blobs(1000, classes, separation=separation)
    result = detect_label_noise(labels, features=features)
    assert result.flagged.mean() <= 0.01
    assert separation > 1 or "weak_model" in [warning.code for warning in result.warnings]


@pytest.mark.parametrize("seed", range(3))
def test_the_few_hard_rows_of_a_small_clean_table_are_left_alone(seed):
    features, labels = load_iris(return_X_y=True)
    assert detect_label_noise(labels, features=features, seed=seed).flagged.sum() <= 1


def test_whole_prices_are_not_taken_for_classes():
    prices = np.random.default_rng(0).lognormal(3, 0.6, 1000).round()
    with pytest.raises(InputError, match="FilterRegression"):
        detect_label_noise(prices, features=prices[:, None])


def test_a_lone_member_and_a_rare_class_survive():
    features, labels, _ = blobs(1500, 2, wrong=100)
    labels[-4:] = [2, 2, 2, 3]
    features[-4:-1, 2] += 4
    flagged = detect_label_noise(labels, features=features).flagged
    assert flagged[:100].mean() > 0.95 and not flagged[-4:].any()


def test_equal_labels_are_all_kept_and_a_missing_one_shifts_nothing():
    result = detect_label_noise([None, *"a" * 19], features=blobs(20)[0])
    assert not result.flagged.any() and np.isfinite(result.score[1:]).all()
    assert result.suggested.tolist() == [None, *"a" * 19]


def test_a_tiny_table_gets_an_answer_or_is_told_how_many_rows_are_needed():
    features, labels, _ = blobs(12)
    assert not detect_label_noise(labels, features=features).flagged.any()
    with pytest.raises(InputError, match="at least 10"):
        detect_label_noise(labels[:3], features=features[:3])


def test_near_copies_do_not_vouch_for_each_other_and_those_that_disagree_are_reported():
    features, labels, true = blobs(150, wrong=6)
    rng = np.random.default_rng(1)
    features = features @ rng.normal(size=(6, 130)) + rng.normal(0, 2, (150, 130))
    copies = np.repeat(features[:8], 3, axis=0) + np.random.default_rng(1).normal(0, 0.1, (24, 130))
    labels = np.r_[labels, np.repeat(labels[:8], 3)]
    labels[-1] = (labels[-1] + 1) % 3

    result = detect_label_noise(labels, features=np.vstack([features, copies]))

    assert result.flagged.tolist() == (labels != np.r_[true, np.repeat(true[:8], 3)]).tolist()
    assert result.conflicts == [[7, 171, 172, 173]]


def test_rows_of_one_group_do_not_vouch_for_each_other():
    centres, labels, _ = blobs(60, 2, wrong=3, separation=5)
    groups = np.repeat(np.arange(60), 10)
    features = centres[groups] + np.random.default_rng(1).normal(0, 0.25, (600, 6))
    apart, together = (detect_label_noise(labels[groups], features=features, groups=one) for one in (None, groups))
    assert apart.flagged[:30].mean() < 0.2 and together.flagged[:30].mean() > 0.6
    assert together.doubtful[:30].mean() > 0.75


def test_the_answer_is_the_same_cached_or_not_and_on_one_thread_or_two(monkeypatch):
    features, labels, _ = blobs(wrong=30)
    cache = MemoryCache(2**20)
    first = with_cache(cache, "detect_label_noise", labels=labels, features=features)
    assert with_cache(cache, "detect_label_noise", labels=labels, features=features, top_k=3).cached
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert as_json(first) == as_json(detect_label_noise(labels, features=features))


def test_the_cleaning_loop_works_with_the_probe():
    features, labels, true = blobs(wrong=60)
    cleaned = clean_labels(
        labels, probe_detector(features), lambda proposals: {p.index: true[p.index] for p in proposals}
    )
    assert cleaned.labels == true.tolist() and cleaned.converged
