import numpy as np
import pandas as pd
import pytest

from labelsieve import ImageModel, InputError, detect_label_noise, filter_regression
from labelsieve_service.cache.memory import MemoryCache
from tests.support import samples
from tests.support.answers import as_json, with_cache
from tests.support.files import flats

FLATS = flats(400).drop(9).reset_index(drop=True)
TEXTS, TOPICS, _ = samples.tickets(200)


def against(new, old=FLATS):
    rows = pd.concat([new, old], ignore_index=True)
    return {"features": rows.drop(columns="price"), "labels": rows.price, "reference": rows.index >= len(new)}


@pytest.mark.parametrize("factor", [1, 10])
def test_one_new_row_is_judged_and_the_reference_is_never_flagged(factor):
    result = filter_regression(**against(FLATS[:1].assign(price=FLATS.price * factor), flats(400)[1:]))
    assert np.flatnonzero(result.flagged).tolist() == [0] * (factor == 10) and not result.doubtful[1:].any()
    assert result.noise_rate == result.probability[0] and (result.probability[0] < 0.05) == (factor == 1)


def test_new_rows_that_share_an_error_cannot_vouch_for_each_other():
    result = filter_regression(**against(FLATS[100:].assign(price=FLATS.price * 2.20462), FLATS[:100]))
    assert result.flagged[:299].mean() > 0.95


def test_a_new_row_unlike_any_in_the_reference_is_not_flagged_for_that():
    by_town = FLATS.assign(price=FLATS.price + 900 * (FLATS.town == "North"))
    new = pd.DataFrame({"town": ["Uptown", "South", "South"], "area": [80, 600, 80_000], "rooms": 3})
    assert filter_regression(**against(new.assign(price=[2900, 10_980, 1620]), by_town)).keep.all()


@pytest.mark.parametrize("kind", ["numbers", "classes", "texts"])
def test_a_reference_that_comes_again_is_not_fitted_again_and_gives_the_same_answer(kind):
    def request(new):
        rows = np.r_[new, 20:200]
        inputs = {"texts": [TEXTS[row] for row in rows]} if kind == "texts" else {"features": FLATS.iloc[rows, :3]}
        labels = {"numbers": FLATS.price, "classes": FLATS.price > 1800, "texts": pd.Series(TOPICS)}[kind]
        return {**inputs, "labels": labels.to_numpy()[rows], "reference": rows >= 20}

    cache, operation = MemoryCache(2**26), "filter_regression" if kind == "numbers" else "detect_label_noise"
    first, second = (with_cache(cache, operation, **request(new)) for new in ([0, 1], [5, 7, 11]))
    assert (first.cached, second.cached) == (False, True)
    assert as_json(second) == as_json(with_cache(MemoryCache(0), operation, **request([5, 7, 11])))


def test_new_classes_are_judged_on_tables_texts_and_images(backbone_path):
    features, classes, _ = samples.blobs(wrong=2)
    texts, topics, _ = samples.tickets(wrong=2)
    images, shapes, _ = samples.pictures(60, wrong=2)
    pictures = {"images": images, "model": ImageModel(backbone_path)}
    for labels, inputs in ((classes, {"features": features}), (topics, {"texts": texts}), (shapes, pictures)):
        result = detect_label_noise(labels, **inputs, reference=np.arange(len(labels)) >= 5, explain=True)
        assert np.flatnonzero(result.flagged).tolist() == [0, 1] and min(result.explanations[0].similar) >= 5


def test_a_class_that_the_reference_lacks_is_skipped():
    result = detect_label_noise(["sales", *TOPICS[1:]], texts=TEXTS, reference=np.arange(200) >= 2)
    assert [row.index for row in result.skipped] == [0] and "billing, delivery, login" in result.skipped[0].reason


def test_a_cut_and_the_self_test_take_the_new_rows_alone():
    result = filter_regression(**against(FLATS[:30], flats(400)[9:]), top_k=4, self_test=True)
    assert result.flagged[:30].sum() == result.flagged.sum() == 4 and result.self_test.detectable_error


def test_with_any_other_method_the_reference_is_never_flagged_either():
    assert np.flatnonzero(filter_regression(**against(flats()[9:10], flats()), method="ldnf").flagged).tolist() == [0]


def test_too_small_a_reference_is_refused():
    with pytest.raises(InputError, match="reference marks 5 usable rows; at least 15"):
        filter_regression(**against(FLATS[:30], FLATS[30:35]))
