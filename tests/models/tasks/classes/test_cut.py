"""The automatic cut on the caller's probabilities."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit, logit, softmax
from sklearn.metrics import f1_score

from labelsieve import detect_label_noise
from tests.support import samples
from tests.support.answers import codes_of


@pytest.mark.parametrize("classes", [2, 5, 40])
@pytest.mark.parametrize("share", [0.02, 0.15, 0.4])
def test_it_follows_the_noise_for_any_number_of_classes(classes, share):
    probabilities, labels, wrong = samples.predictions(4000, classes, wrong=int(4000 * share), strength=5.5)
    result = detect_label_noise(labels, probabilities=probabilities)
    assert f1_score(wrong, result.flagged) > 0.93
    assert result.noise_rate == pytest.approx(share, abs=0.015)
    assert result.confusion.sum() == result.flagged.sum()


@pytest.mark.parametrize("classes", [2, 3, 10])
@pytest.mark.parametrize("strength", [0.5, 1, 1.5, 2, 3, 5])
def test_a_clean_set_is_left_alone_however_weak_the_model(classes, strength):
    probabilities, labels, _ = samples.predictions(4000, classes, strength=strength)
    result = detect_label_noise(labels, probabilities=probabilities)
    assert result.flagged.mean() <= 0.005
    assert ("weak_model" in codes_of(result)) or strength > 1


@pytest.mark.parametrize("share", [0.06, 0.1, 0.3])
@pytest.mark.parametrize("strength", [1.5, 2, 3])
def test_a_clean_minority_that_the_model_often_misses_is_left_alone(share, strength):
    rng = np.random.default_rng(0)
    labels = rng.random(5000) < share
    chance = expit(strength * (strength * labels + rng.normal(size=5000)) - strength**2 / 2 + logit(share))
    flagged = detect_label_noise(labels, probabilities=np.column_stack([1 - chance, chance])).flagged
    assert flagged[labels].mean() < 0.03 and flagged.mean() < 0.005


def test_random_labels_are_found_with_a_model_that_is_often_wrong_itself():
    probabilities, labels, wrong = samples.predictions(4000, 10, wrong=400, strength=2)
    flagged = detect_label_noise(labels, probabilities=probabilities).flagged
    assert f1_score(wrong, flagged) > f1_score(wrong, probabilities.argmax(axis=1) != labels) + 0.1


def test_a_one_way_confusion_is_found_and_shows_in_the_matrix():
    probabilities, true, _ = samples.predictions(3000, 4, strength=3.5)
    labels = np.where((true == 0) & (np.arange(3000) < 900), 1, true)
    result = detect_label_noise(labels, probabilities=probabilities)
    assert f1_score(labels != true, result.flagged) > 0.88
    assert result.confusion[1, 0] > 0.85 * result.confusion.sum()


@pytest.mark.parametrize("concentration", [0.05, 1, 50])
def test_a_model_at_chance_gives_a_warning_and_no_flags(concentration):
    rng = np.random.default_rng(0)
    result = detect_label_noise(rng.integers(4, size=1000), probabilities=rng.dirichlet([concentration] * 4, 1000))
    assert codes_of(result) == ["weak_model"] and not result.flagged.any()


@pytest.mark.parametrize("order", [[1, 0], [1, 2, 0], [0, 1, 3, 2]])
def test_columns_in_another_order_are_named_as_the_cause_and_not_flagged(order):
    probabilities, labels, _ = samples.predictions(600, len(order))
    result = detect_label_noise(labels, probabilities=probabilities[:, order], classes=range(len(order)))
    assert codes_of(result) == ["class_order"] and not result.flagged.any()


def test_a_lone_member_and_a_class_without_rows_are_not_held_against_anyone():
    probabilities, labels, wrong = samples.predictions(600, wrong=60)
    labels[-1] = 3
    result = detect_label_noise(labels, probabilities=np.pad(probabilities, ((0, 0), (0, 2))), classes=range(5))
    assert result.flagged.tolist() == wrong.tolist()
    assert result.confusion.shape == (5, 5) and codes_of(result) == ["unrecognised_class"]


@pytest.mark.parametrize("strength", [0, 2, 3.5])
def test_a_rare_class_survives_among_noisy_common_ones(strength):
    rng = np.random.default_rng(0)
    true = np.r_[rng.integers(2, size=4990), [2] * 10]
    strengths = np.array([5, 5, strength])
    logits = strengths * (np.eye(3)[true] * strengths + rng.normal(size=(5000, 3))) - strengths**2 / 2
    labels = np.r_[1 - true[:500], true[500:]]
    flagged = detect_label_noise(labels, probabilities=softmax(logits + np.log([0.5, 0.5, 0.002]), axis=1)).flagged
    assert flagged[:500].mean() > 0.9 and not flagged[-10:].any()


@given(
    arrays(float, st.tuples(st.integers(1, 40), st.integers(2, 6)), elements=st.sampled_from([0, 0.3, 1])), st.data()
)
def test_any_probabilities_get_a_sound_answer(weights, data):
    weights[weights.sum(axis=1) == 0] = 1
    rows, classes = weights.shape
    labels = data.draw(arrays(int, rows, elements=st.integers(0, classes - 1)))
    result = detect_label_noise(
        labels, probabilities=weights / weights.sum(axis=1, keepdims=True), classes=range(classes)
    )
    assert np.isfinite(result.score).all() and 0 <= result.noise_rate <= 1
    assert (result.suggested != labels)[result.flagged].all()
