import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve import detect_label_noise
from tests.support import samples

PETS = {
    "labels": ["cat", "cat", "dog", "dog", "cat", None, "fox"],
    "classes": ["cat", "dog"],
    "probabilities": [[0.9, 0.1], [0.04, 0.96], [0.7, 0.3], [0.5, 0.5], [0.0, 1.0], [0.1, 0.9], [0.1, 0.9]],
}


def test_the_threshold_flags_differing_predictions_that_reach_it():
    result = detect_label_noise(**PETS, threshold=0.96)
    assert result.flagged.tolist() == [False, True, False, False, True, False, False]
    assert result.suggested.tolist() == ["cat", "dog", "cat", "dog", "dog", None, None]
    assert result.confusion.tolist() == [[0, 2], [0, 0]]


def test_top_k_takes_the_highest_likelihoods_and_never_a_row_that_agrees():
    assert np.flatnonzero(detect_label_noise(**PETS, top_k=1).flagged).tolist() == [4]
    assert np.flatnonzero(detect_label_noise(**PETS, top_k=6).flagged).tolist() == [1, 2, 4]


def test_the_histogram_bins_the_likelihoods_of_differing_rows_by_given_class():
    histogram = detect_label_noise(**PETS).histogram
    assert histogram.shape == (2, 20)
    assert (histogram.sum(), histogram[0, 19], histogram[1, 14]) == (3, 2, 1)


def test_the_score_ranks_rows_that_agree_too():
    likelihoods = np.tile(np.linspace(0.3, 0.99, 50), 2)
    labels = np.arange(100) // 50
    probabilities = np.where(np.eye(2)[labels], likelihoods[:, None], 1 - likelihoods[:, None])
    score = detect_label_noise(labels, probabilities=probabilities).score[:50]
    assert (np.diff(score) <= 0).all() and 0.5 > score[20] > score[-1]


def test_a_missing_or_unknown_label_is_skipped_and_the_classes_are_listed():
    missing, unknown = detect_label_noise(**PETS).skipped
    assert (missing.index, unknown.index) == (5, 6)
    assert "cat, dog" in unknown.reason


@pytest.mark.parametrize("classes", [[3, 7, 10**15], ["3", "07", "x"]])
def test_answers_keep_the_callers_spelling(classes):
    probabilities, labels, _ = samples.predictions(wrong=30)
    result = detect_label_noise([classes[label] for label in labels], probabilities=probabilities, classes=classes)
    assert result.classes == classes
    assert result.suggested.tolist() == [classes[best] for best in probabilities.argmax(axis=1)]


def test_integer_labels_match_classes_named_by_digits():
    result = detect_label_noise([3.0, np.nan], probabilities=[[0.1, 0.9]] * 2, classes=["3", "7"])
    assert (result.classes, result.suggested.tolist()) == ([3, 7], [7, None])


@given(st.integers(0, 999), st.floats(0, 1), st.floats(0, 1))
def test_counts_equal_flags_and_a_looser_threshold_flags_a_superset(seed, one, other):
    probabilities, labels, _ = samples.predictions(80, wrong=20, strength=1.5, seed=seed)
    loose, strict = (
        detect_label_noise(labels, probabilities=probabilities, threshold=threshold)
        for threshold in sorted([one, other])
    )
    assert loose.flagged[strict.flagged].all()
    assert loose.confusion.sum(axis=1).tolist() == np.bincount(labels[loose.flagged], minlength=3).tolist()
    assert loose.histogram.sum() == (probabilities.argmax(axis=1) != labels).sum()
