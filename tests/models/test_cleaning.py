import numpy as np
import pytest

from labelsieve import InputError, clean_labels, detect_label_noise
from labelsieve.training.detector import resnet20_detector
from tests.support import samples

PROBABILITIES, LABELS, WRONG = samples.predictions(300, wrong=30)
TRUE = samples.predictions(300)[1]


def fixed_detector(labels, confirmed):
    return detect_label_noise(labels, probabilities=PROBABILITIES, classes=range(3))


def truthful(proposals):
    return {proposal.index: TRUE[proposal.index] for proposal in proposals}


def test_it_corrects_worst_first_until_a_round_finds_nothing():
    cleaned = clean_labels(LABELS, fixed_detector, truthful, top_k=12)
    scores = [proposal.score for proposal in cleaned.rounds[0].proposals]
    assert cleaned.labels == TRUE.tolist() and cleaned.converged
    assert [len(done.corrections) for done in cleaned.rounds] == [12, 12, 6, 0]
    assert scores == sorted(scores, reverse=True)


def test_an_answered_label_is_never_proposed_again_and_an_unanswered_one_is():
    def stubborn(proposals):
        kept, corrected, discarded, *_ = proposals
        return {kept.index: kept.label, corrected.index: corrected.suggested, discarded.index: None}

    cleaned = clean_labels(LABELS, fixed_detector, stubborn, threshold=0.5, max_rounds=2)

    first, second = ([proposal.index for proposal in done.proposals] for done in cleaned.rounds)
    assert sorted(second) == sorted(first[3:]) and not cleaned.converged
    assert [cleaned.labels[index] for index in first[:3]] == [LABELS[first[0]], TRUE[first[1]], None]


def test_it_proposes_the_doubtful_rows_and_not_only_the_flagged():
    probabilities, labels, _ = samples.predictions(600, wrong=30, strength=2)
    detection = detect_label_noise(labels, probabilities=probabilities)
    [only] = clean_labels(labels, lambda *_: detection, lambda proposals: {}).rounds
    assert sorted(proposal.index for proposal in only.proposals) == np.flatnonzero(detection.doubtful).tolist()
    assert detection.doubtful.sum() > detection.flagged.sum()


def test_a_model_too_weak_to_flag_still_proposes_its_best_guesses():
    cleaned = clean_labels(np.roll(LABELS, 1), fixed_detector, lambda proposals: {})
    assert 100 <= len(cleaned.rounds[0].proposals) < 120


def test_after_a_round_of_real_errors_it_goes_on_to_those_that_the_cut_leaves():
    hesitant = PROBABILITIES.copy()
    hesitant[:10] = 0.3 + 0.1 * np.eye(3)[TRUE[:10]]

    cleaned = clean_labels(LABELS, lambda labels, _: detect_label_noise(labels, probabilities=hesitant), truthful)

    first, second, last = (len(done.corrections) for done in cleaned.rounds)
    assert 20 <= first < 30 and (first + second, last) == (30, 0)


def test_an_answer_about_another_row_is_refused():
    with pytest.raises(InputError, match="proposals' indexes"):
        clean_labels(LABELS, fixed_detector, lambda proposals: {299: 0})


def test_it_cleans_images_by_retraining_resnet20():
    images, labels, wrong = samples.pictures(120, wrong=12)
    true = samples.pictures(120)[1]

    cleaned = clean_labels(
        labels,
        resnet20_detector(images, epochs=4),
        lambda proposals: {proposal.index: true[proposal.index] for proposal in proposals},
    )

    assert cleaned.labels == true and cleaned.converged
    # How many right labels so short a training doubts depends on the processor and its threads.
    assert cleaned.confirmed[wrong].all() and cleaned.confirmed.mean() < 0.5
