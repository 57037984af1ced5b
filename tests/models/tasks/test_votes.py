import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve import InputError, detect_label_noise, filter_regression
from tests.support import samples
from tests.support.answers import codes_of

VOTES = samples.votes()


def of_classes(votes, **others):
    return detect_label_noise(votes.label, items=votes.item, sources=votes.annotator, **others)


def of_numbers(votes, **others):
    return filter_regression(labels=votes.label, items=votes.item, sources=votes.annotator, **others)


@pytest.fixture
def readings():
    rng = np.random.default_rng(0)
    true = np.repeat(rng.normal(70, 15, 150), 5)
    return VOTES.assign(true=true, label=true + rng.normal(0, 2, len(true)))


def test_the_consensus_is_right_and_the_wrong_votes_are_flagged():
    result, wrong = of_classes(VOTES), VOTES.label != VOTES.true
    assert (result.suggested == VOTES.true).mean() > 0.98 and result.noise_rate == pytest.approx(wrong.mean(), abs=0.03)
    assert wrong[result.flagged].mean() > 0.97 and result.flagged[wrong].mean() > 0.7


def test_one_who_answers_at_random_and_one_who_always_gives_the_commonest_class_are_the_worst():
    votes = samples.votes(accuracies=(0.9, 0.85, 0.7, 0.65, 1 / 3, 1), shares=(0.7, 0.15, 0.15))
    votes.loc[votes.annotator == "F", "label"] = "cat"
    votes.loc[len(votes)] = 0, "once", "fox", "cat"
    worst = {one.source: one.habit for one in of_classes(votes).sources[:2]}
    assert worst == {"E": "does no better than chance", "F": "always gives 'cat'"}


def test_what_an_annotator_confuses_is_named():
    votes = VOTES.assign(label=VOTES.label.mask((VOTES.annotator == "A") & (VOTES.true == "fox"), "dog"))
    [summary] = (one for one in of_classes(votes).sources if one.source == "A")
    assert summary.rows == 150 and summary.habit.startswith("gives 'dog' for") and summary.habit.endswith("of 'fox'")


def test_an_item_with_one_label_is_judged_by_its_features_or_else_stands():
    lone = pd.DataFrame({"item": [900, 901], "annotator": "A", "label": "cat", "true": ["cat", "fox"]})
    votes = pd.concat([VOTES, lone], ignore_index=True)
    noise = np.random.default_rng(0).normal(size=(902, 3))[votes.item]
    with_features, without = of_classes(votes, features=8 * pd.get_dummies(votes.true) + noise), of_classes(votes)
    assert with_features.flagged[-2:].tolist() == [False, True] and with_features.suggested[-1] == "fox"
    assert not without.doubtful[-2:].any() and without.suggested[-2:].tolist() == ["cat", "cat"]


def test_without_second_labels_or_features_it_says_that_nothing_can_be_judged(readings):
    for result in (of_classes(VOTES[::5]), of_numbers(readings[::5])):
        assert not result.doubtful.any() and codes_of(result) == ["weak_model"]


def test_repeating_ones_vote_does_not_outvote_the_others():
    item = pd.DataFrame({"item": 900, "annotator": list("ABEEEEEE"), "label": ["dog"] * 2 + ["fox"] * 6})
    assert of_classes(pd.concat([VOTES, item])).suggested[-1] == "dog"


def test_a_wild_number_is_flagged_and_does_not_move_the_consensus(readings):
    assert of_numbers(readings).keep.all()
    readings.loc[[0, 11, 22], "label"] *= 10
    result = of_numbers(readings)
    assert np.flatnonzero(~result.keep).tolist() == [0, 11, 22] and np.abs(result.suggested - readings.true).max() < 4
    assert 0.8 < readings.true.between(result.lower, result.upper).mean() < 0.97


@pytest.mark.parametrize(
    ("misread", "habit"),
    [
        (lambda labels: labels + 12, "reads 12"),
        (lambda labels: labels / 2.20462, "reads 0.45 of the others, as kilograms do of pounds"),
        (lambda labels: 70.0, "always gives 70"),
        (np.random.default_rng(0).permutation, "does no better than chance"),
    ],
)
def test_a_bad_reader_of_numbers_is_the_worst_and_their_habit_is_named(readings, misread, habit):
    readings.loc[readings.annotator == "C", "label"] = misread(readings.label[readings.annotator == "C"])
    result = of_numbers(readings)
    assert (result.sources[0].source, result.sources[0].habit[: len(habit)]) == ("C", habit)
    assert np.abs(result.suggested - readings.true).mean() < 1 and result.keep[readings.annotator != "C"].all()


def test_repeating_ones_number_does_not_settle_a_dispute_of_two(readings):
    item = pd.DataFrame({"item": 900, "annotator": list("ABBBB"), "label": [700] + [70] * 4})
    assert of_numbers(pd.concat([readings, item])).keep.all()
    assert not of_numbers(pd.concat([readings, item.assign(annotator=list("ABCDE"))])).keep[-5]


def test_features_settle_a_lone_number_and_a_dispute_of_two(readings):
    votes = readings[readings.annotator.isin(["A", "B"])][1:].reset_index(drop=True)
    votes.loc[[0, 1], "label"] += 40
    assert of_numbers(votes).keep.all()
    assert np.flatnonzero(~of_numbers(votes, features=votes.true).keep).tolist() == [0, 1]


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from("AB"), st.integers(-2, 2)), min_size=1, max_size=25))
def test_any_votes_get_finite_answers_with_one_consensus_for_each_item(rows):
    votes = pd.DataFrame(rows, columns=["item", "annotator", "label"])
    for result in (of_classes(votes), of_numbers(votes), of_numbers(votes.assign(label=votes.label * 4e299))):
        assert ((result.probability >= 0) & (result.probability <= 1)).all()
        assert (votes.assign(consensus=result.suggested).groupby("item").consensus.nunique() == 1).all()
        assert np.isfinite([one.skill for one in result.sources]).all()


def test_the_papers_methods_take_no_items(readings):
    with pytest.raises(InputError, match="only auto"):
        of_numbers(readings, method="ldnf")
