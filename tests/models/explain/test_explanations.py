import numpy as np
import pandas as pd

from labelsieve import detect_label_noise, filter_regression
from tests.support import samples
from tests.support.answers import codes_of
from tests.support.files import flats


def test_each_doubtful_number_has_a_reason_and_trusted_rows_that_are_near_in_the_columns_that_matter():
    frame = flats(400).assign(**{f"noise{at}": np.random.default_rng(at).normal(size=400) for at in range(8)})
    prices = frame.pop("price")
    result = filter_regression(frame, prices, explain=True)
    [worst] = (one for one in result.explanations if one.index == 9)

    assert [one.index for one in result.explanations] == np.flatnonzero(result.doubtful).tolist()
    assert worst.reason.startswith(f"The label is {prices[9]:,.12g}, where rows like it (area {frame.area[9]:g}) have")
    assert worst.reason.endswith(f"a slipped decimal point, so probably {prices[9] / 10:,.8g}.")
    assert len(worst.similar) == 3 and not result.doubtful[worst.similar].any()
    assert (frame.area[worst.similar] - frame.area[9]).abs().max() < 8
    assert not filter_regression(frame, prices).explanations


def test_a_texts_nearest_trusted_neighbours_have_the_suggested_class():
    texts, labels, _ = samples.tickets(wrong=3)
    first = detect_label_noise(labels, texts=texts, explain=True).explanations[0]
    assert first.reason == "The label is 'delivery', where texts like it point to 'billing'."
    assert [labels[row] for row in first.similar] == ["billing"] * 3


def test_tags_votes_and_own_probabilities_are_explained_too():
    features, given, _ = samples.tagged(wrong=12)
    assert "it lacks 'animal'" in detect_label_noise(given, features=features, explain=True).explanations[0].reason
    votes = samples.votes()
    first = detect_label_noise(votes.label, items=votes.item, explain=True).explanations[0]
    assert "its item's labels" in first.reason and set(votes.item[first.similar]) == {votes.item[first.index]}
    probabilities, labels, _ = samples.predictions(wrong=9)
    first = detect_label_noise(labels, probabilities=probabilities, explain=True).explanations[0]
    assert set(labels[first.similar]) == {probabilities[first.index].argmax()}


def test_a_strong_predictor_is_no_copy_and_many_copies_get_one_warning():
    rng, frame = np.random.default_rng(0), flats(400).assign(day=range(400))
    prices = frame.pop("price")
    for labels in (frame.area * 10 + rng.normal(0, 8, 400), frame.day * 3 + rng.normal(0, 0.5, 400)):
        assert not filter_regression(frame, labels).warnings
    [warning] = filter_regression(
        pd.DataFrame({f"rate{n}": (prices * n / 7).round(2) for n in range(1, 59)}), prices
    ).warnings
    assert "'rate1'" in warning.message and "54 more" in warning.message


def test_a_column_that_codes_the_class_is_a_copy():
    features, labels, _ = samples.blobs()
    assert "label_copy" in codes_of(detect_label_noise(labels, features=np.column_stack([features, 7 * labels])))
