import numpy as np
import pandas as pd
import pytest

from labelsieve import ImageModel, InputError, TextModel, detect_label_noise, filter_regression
from labelsieve.errors import TooLargeError
from tests.support import samples
from tests.support.answers import codes_of

TEXTS, LABELS, WRONG = samples.tickets(wrong=9)


@pytest.mark.parametrize(("topics", "space"), [(samples.TOPICS, " "), (samples.TOPICS_IN_CHINESE, "")])
def test_wrong_classes_are_found_in_any_script_with_no_model(topics, space):
    texts, labels, wrong = samples.tickets(wrong=9, topics=topics, space=space)
    result = detect_label_noise(labels, texts=texts)
    assert result.doubtful.tolist() == wrong.tolist() and result.flagged.sum() >= 8


def test_free_text_among_the_features_is_recognised_and_a_category_is_not():
    frame = pd.DataFrame({"ticket": TEXTS, "office": ["the old north office", "the new south office"] * 150})
    assert detect_label_noise(LABELS, features=frame).flagged.tolist() == WRONG.tolist()
    assert not detect_label_noise(LABELS, features=frame[["office"]]).flagged.any()


def test_a_text_and_a_column_are_judged_together():
    rng = np.random.default_rng(1)
    topic, is_urgent = np.array(samples.tickets()[1]), rng.random(300) < 0.5
    labels = np.char.add(topic, np.where(is_urgent ^ (np.arange(300) < 4), "!", ""))
    labels[4:9] = np.char.add(LABELS[4:9], np.where(is_urgent[4:9], "!", ""))
    result = detect_label_noise(labels, texts=TEXTS, features=8 * is_urgent + rng.normal(size=300))
    assert result.flagged.tolist() == WRONG.tolist()


@pytest.mark.parametrize("with_column", [False, True])
def test_a_wrong_number_is_found_from_its_text(with_column):
    rng, hours = np.random.default_rng(0), {"billing": 20, "delivery": 50, "login": 80}
    size = rng.uniform(0, 40, 300) * with_column
    labels = np.array([hours[topic] for topic in samples.tickets()[1]]) + size + rng.normal(0, 2, 300)
    labels[[0, 3, 6]] += 45
    result = filter_regression(size if with_column else None, labels, texts=TEXTS)
    assert np.flatnonzero(~result.keep).tolist() == [0, 3, 6]


def test_texts_that_say_nothing_of_the_labels_flag_nothing():
    rng = np.random.default_rng(0)
    classes = detect_label_noise(rng.permutation(LABELS), texts=TEXTS)
    numbers = filter_regression(labels=rng.normal(size=300), texts=TEXTS)
    assert not classes.flagged.any() and numbers.keep.all()
    assert "weak_model" in codes_of(classes) and "weak_features" in codes_of(numbers)


@pytest.mark.parametrize("seed", range(4))
def test_a_few_texts_that_say_little_keep_their_labels(seed):
    rng, labels = np.random.default_rng(seed), np.arange(60) % 4
    texts = [
        " ".join(f"w{word}" for word in [*rng.integers(150, size=25), *(20 * one + rng.integers(20, size=4))])
        for one in labels
    ]
    assert detect_label_noise(labels, texts=texts).flagged.sum() <= 1


def test_an_empty_text_is_skipped_and_a_huge_or_odd_one_is_refused():
    result = detect_label_noise(LABELS, texts=[*TEXTS[:-3], " \n", None, "cut short \ud83d"])
    assert [(row.index, row.reason) for row in result.skipped] == [(row, "The text is empty.") for row in (297, 298)]
    with pytest.raises(TooLargeError, match=r"texts\[299\] has more than 10,000,000 characters"):
        detect_label_noise(LABELS, texts=[*TEXTS[1:], "a" * 10_000_001])
    with pytest.raises(InputError, match=r"texts\[0\] is not text"):
        detect_label_noise(LABELS, texts=[7, *TEXTS[1:]])


def test_the_real_encoder_knows_words_that_no_other_row_has(encoder_path):
    unseen = ["They took too much money from my credit card", "The lorry never arrived", "I cannot authenticate"]
    texts, labels = [*TEXTS, *unseen], [*LABELS, "login", "billing", "delivery"]
    result = detect_label_noise(labels, texts=texts, model=TextModel(encoder_path))
    assert result.flagged[:300].tolist() == WRONG.tolist()
    assert result.suggested[300:].tolist() == ["billing", "delivery", "login"] and result.provenance.model_hash


def test_a_long_text_is_read_to_its_end(encoder_path):
    model, filler = TextModel(encoder_path), "Good morning to you all, and thank you for your time. " * 400
    refund, parcel = (model.run(filler + ending * 60) for ending in ("Refund my invoice. ", "My parcel is lost. "))
    assert (refund - parcel) @ (model.run("invoice refund") - model.run("lost parcel")) > 0.1


def test_images_are_judged_together_with_a_column_or_a_text(backbone_path):
    images, shapes, _ = samples.pictures(60)
    is_large, model = np.arange(60) % 4 < 2, ImageModel(backbone_path)
    true = np.char.add(shapes, np.where(is_large, " large", " small"))
    labels = true[[1, 3, *range(2, 60)]]
    for others in ({"features": 5.0 * is_large}, {"texts": np.where(is_large, "a big one", "a tiny thing")}):
        result = detect_label_noise(labels, images=images, model=model, **others)
        assert result.suggested.tolist() == true.tolist() and np.flatnonzero(result.doubtful).tolist() == [0, 1]


def test_a_model_of_the_wrong_kind_is_refused(encoder_path, model):
    with pytest.raises(InputError, match="for images"):
        detect_label_noise(LABELS, texts=TEXTS, model=model)
    with pytest.raises(InputError, match="no texts"):
        detect_label_noise(LABELS, features=np.arange(300), model=TextModel(encoder_path))
