"""The probability of a wrong class, the cuts on it, and the self-test."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve import InputError, detect_label_noise
from tests.support import samples


def test_over_many_sets_the_probability_is_calibrated_and_a_rate_that_is_asked_for_holds():
    probability, wrong, rates = [], [], []
    for seed, rng in enumerate(map(np.random.default_rng, range(40))):
        classes, errors, strength = rng.choice([2, 4, 10]), rng.choice([0, 20, 100, 300]), rng.uniform(2, 5)
        probabilities, labels, is_wrong = samples.predictions(1000, classes, errors, strength, seed)
        result = detect_label_noise(labels, probabilities=probabilities, false_discovery_rate=0.1)
        probability.append(result.probability)
        wrong.append(is_wrong)
        rates.append((result.flagged & ~is_wrong).sum() / max(1, result.flagged.sum()))
    probability, wrong = np.concatenate(probability), np.concatenate(wrong)

    assert wrong[probability > 0.9].mean() > 0.9 and wrong[probability < 0.1].mean() < 0.02
    assert probability.mean() == pytest.approx(wrong.mean(), abs=0.015)
    assert np.mean(rates) < 0.1


@pytest.mark.parametrize("strength", [2, 3, 5])
def test_one_more_flip_moves_the_flags_a_little(strength):
    probabilities, true, _ = samples.predictions(2000, strength=strength)
    counts = [
        detect_label_noise(np.r_[(true[:flips] + 1) % 3, true[flips:]], probabilities=probabilities).flagged.sum()
        for flips in range(0, 150, 3)
    ]
    assert counts[-1] > 30 and np.abs(np.diff(counts)).max() <= 25


@given(st.integers(0, 999), st.floats(0.5, 5), st.floats(0, 1), st.floats(0, 1))
def test_the_fields_agree_with_each_other_and_a_looser_rate_flags_a_superset(seed, strength, one, other):
    probabilities, labels, _ = samples.predictions(200, wrong=30, strength=strength, seed=seed)
    strict, loose, automatic = (
        detect_label_noise(labels, probabilities=probabilities, false_discovery_rate=rate)
        for rate in (*sorted([one, other]), None)
    )
    assert loose.flagged[strict.flagged].all() and loose.doubtful[loose.flagged].all()
    assert automatic.doubtful[automatic.flagged].all() and (automatic.probability[automatic.flagged] > 0.5).all()
    assert automatic.noise_rate == loose.noise_rate == pytest.approx(automatic.probability.mean())
    assert ((automatic.score > 0.5) == (automatic.suggested != labels)).all()
    assert not (automatic.doubtful & (automatic.suggested == labels)).any()


def test_where_errors_cannot_be_told_from_the_models_mistakes_doubtful_carries_the_suspicion():
    probabilities, labels, wrong = samples.predictions(2000, 2, wrong=100, strength=1.2)
    result = detect_label_noise(labels, probabilities=probabilities)
    assert result.flagged.sum() < 10 < result.doubtful.sum() and wrong[result.doubtful].mean() > 2 * wrong.mean()


def test_only_one_cut_can_be_asked_for():
    with pytest.raises(InputError, match="threshold and false_discovery_rate are both set"):
        detect_label_noise([0], probabilities=[[1, 0]], threshold=0.5, false_discovery_rate=0.1)


def test_the_self_test_catches_errors_between_distinct_classes_and_few_between_overlapping_ones():
    def share_caught(separation):
        features, labels, _ = samples.blobs(500, separation=separation)
        result = detect_label_noise(labels, features=features, self_test=True)
        assert result.probability.tolist() == detect_label_noise(labels, features=features).probability.tolist()
        levels = result.self_test.levels
        return sum(level.caught for level in levels) / sum(level.planted for level in levels), result.self_test

    (distinct, sure), (overlapping, unsure) = share_caught(7), share_caught(1)
    assert distinct > 0.9 and sure.detectable_error is not None
    assert overlapping < 0.2 and unsure.detectable_error is None
