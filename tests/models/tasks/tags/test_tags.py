import numpy as np
import pytest

from labelsieve import InputError, detect_label_noise
from tests.support import samples
from tests.support.answers import codes_of

FEATURES, GIVEN, TRUE = samples.tagged(wrong=12)


def test_it_says_which_tag_is_missing_and_which_does_not_belong():
    result = detect_label_noise(GIVEN, features=FEATURES)
    assert np.flatnonzero(result.flagged).tolist() == list(range(12))
    assert list(map(set, result.suggested[:12])) == list(map(set, TRUE[:12]))
    assert [(one.index, one.tag, one.problem) for one in result.tags[:2]] == [
        (0, "animal", "missing"),
        (1, "car", "extra"),
    ]


def test_a_clean_set_is_left_alone_and_the_self_test_catches_what_it_plants():
    result = detect_label_noise(TRUE, features=FEATURES, self_test=True)
    [level] = result.self_test.levels
    assert not result.flagged.any() and result.noise_rate < 0.01 and level.caught >= 0.8 * level.planted


def test_the_other_tags_are_evidence_where_the_features_are_none():
    result = detect_label_noise(GIVEN, features=np.random.default_rng(1).normal(size=(400, 3)))
    assert np.flatnonzero(result.doubtful).tolist() == list(range(0, 12, 2)) and codes_of(result) == ["weak_model"]


def test_a_tag_used_once_stays_a_row_of_null_is_skipped_and_a_row_of_no_tags_is_judged():
    given = [*TRUE[:-2], None, {*TRUE[-1], "unicorn"}]
    result = detect_label_noise(given, features=FEATURES)
    assert not result.flagged.any() and "unicorn" in result.suggested[-1] and codes_of(result) == ["rare_tags"]
    assert [row.index for row in result.skipped] == [398] and result.suggested[given.index([])] == []


@pytest.mark.parametrize("sets", [[[]] * 20, [["a", "b"]] * 20, [["a"], []] * 10])
def test_sets_with_next_to_nothing_to_learn_flag_nothing(sets):
    assert not detect_label_noise(sets, features=np.zeros(20), self_test=True).flagged.any()


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([["a", "b"], "a"], r"labels\[1\] is a single value"),
        ([["a", "b"], [["c"]]], r"labels\[1\] is neither"),
        ([[1, 1], [0, 1]], "a list of its tags"),
        ([["a", "b"], []], "at least 10"),
    ],
)
def test_unusable_sets_are_refused(labels, cause):
    with pytest.raises(InputError, match=cause):
        detect_label_noise(labels, features=[1, 2])
