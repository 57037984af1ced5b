import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.datasets import load_iris

import labelsieve
from labelsieve import InputError, check
from labelsieve_client import Client, InvalidInputError
from tests.support import samples
from tests.support.files import flats

FLATS = flats().set_index(pd.Index([f"F{number}" for number in range(40)]))
IRIS = load_iris(as_frame=True).frame
IRIS.loc[[3, 20, 60, 120, 140], "target"] = 2, 1, 0, 0, 0


def graded(steps):
    features, labels, _ = samples.table(400)
    noisy = labels + np.random.default_rng(1).normal(0, 1.5, 400)
    return pd.DataFrame(features).assign(target=(noisy * steps / 16).round())


KINDS = {
    "prices": (FLATS.rename(columns={"price": "target"}), "numbers"),
    "coded species": (IRIS, "classes"),
    "named species": (IRIS.assign(target=IRIS.target.map(dict(enumerate("abc")))), "classes"),
    "ratings": (graded(5), "grades"),
    "ages": (graded(40), "numbers"),
    "dates": (samples.flights(60).rename(columns={"arrival": "target"}).drop(columns="duration"), "numbers"),
    "tags": (pd.DataFrame(samples.tagged(60)[0]).assign(target=samples.tagged(60)[1]), "tags"),
}


@pytest.mark.parametrize("case", KINDS)
def test_it_tells_the_kinds_of_label_apart_and_says_which(case):
    frame, kind = KINDS[case]
    result = check(frame, "target")
    assert result.kind == kind and kind in repr(result) and f"Judged as {kind}, since" in result._repr_html_()


def test_its_choice_can_be_overruled():
    assert (
        hasattr(check(IRIS, "target", kind="numbers"), "lower") and check(graded(5), "target", kind="classes").classes
    )


def test_every_form_of_table_gets_the_same_verdicts(tmp_path):
    FLATS.to_csv(tmp_path / "t.csv", index=False)
    columns = FLATS.to_dict("list")
    forms = [(one, "price") for one in (FLATS, pl.DataFrame(columns), pa.table(columns), tmp_path / "t.csv")]
    scores = [check(*form).score.tolist() for form in [*forms, (FLATS.drop(columns="price"), FLATS.price)]]
    assert np.argmax(scores[0]) == 9 and scores == scores[:1] * 5


def test_a_frame_comes_back_on_the_inputs_index_with_its_own_classes():
    frame = IRIS.set_index(IRIS.index[::-1] + 1000)
    found = check(frame, "target").to_frame()
    assert list(found)[:5] == ["row", "label", "flagged", "score", "suggested"] and found.index.equals(frame.index)
    assert found.loc[1146, ["label", "flagged", "suggested"]].tolist() == [2, True, 0]
    assert frame.target[found.similar[1146]].tolist() == [0, 0, 0]


def test_dates_come_back_as_dates():
    flights = samples.flights()
    found = check(flights.drop(columns="duration"), "arrival").to_frame()
    assert (found.label == flights.arrival).all() and abs(
        (found.label - found.suggested)[9] - pd.Timedelta("5h")
    ) < pd.Timedelta("1h")


def test_new_rows_are_judged_against_another_frame():
    assert check(FLATS[8:10], "price", reference=FLATS[10:]).to_frame().flagged.to_dict() == {"F8": False, "F9": True}


def test_the_clients_results_have_frames_too_and_a_result_prints_short_and_pickles(service):
    features, prices = FLATS.drop(columns="price"), FLATS.price
    here = labelsieve.filter_regression(features, prices)
    with Client(service.target) as client:
        pd.testing.assert_frame_equal(client.filter_regression(features, prices).to_frame(), here.to_frame())
    assert repr(here) == "<RegressionFilter: 40 rows; flagged 1, doubtful 1>"
    assert pickle.loads(pickle.dumps(here)).to_frame().query("flagged").index.tolist() == ["F9"]


def test_probabilities_in_another_order_are_refused_unless_their_index_only_counts():
    probabilities, labels, wrong = samples.predictions(wrong=10)
    labels, counted = pd.Series(labels, index=np.arange(600) + 7), pd.DataFrame(probabilities)
    assert labelsieve.detect_label_noise(labels, probabilities=counted).doubtful[wrong].all()
    with pytest.raises(InputError, match="probabilities has another index than labels"):
        labelsieve.detect_label_noise(labels, probabilities=counted.set_index(labels.index)[::-1])


def test_labels_on_another_index_are_refused(service):
    features, shuffled = FLATS.drop(columns="price"), FLATS.price.sort_values()
    for call in (labelsieve.filter_regression, check):
        with pytest.raises(InputError, match="labels has another index than features"):
            call(features, shuffled)
    with Client(service.target) as client, pytest.raises(InvalidInputError, match="another index"):
        client.filter_regression(features, shuffled)


def test_users_text_stays_text_in_a_notebook():
    shown = check(IRIS.assign(target=IRIS.target.map({0: "<script>", 1: "b", 2: "c"})), "target")._repr_html_()
    assert "&lt;script&gt;" in shown and "<script>" not in shown


def test_an_unknown_option_is_named():
    with pytest.raises(TypeError, match="no option 'sources'"):
        check(FLATS, "price", sources="town")


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame.astype({"town": "category"}),
        lambda frame: frame.assign(town=pd.cut(frame.area, 3)),
        lambda frame: pl.DataFrame(frame.to_dict("list")).cast({"town": pl.Categorical}),
        lambda frame: frame.assign(town=pd.Series(["cut \ud83d", "b"] * 20, frame.index, object)),
    ],
)
def test_categories_of_any_type_serve_as_features_and_as_labels(form):
    assert check(form(FLATS), "price").flagged[9] and check(form(FLATS), "town").kind == "classes"


def test_a_column_that_is_passed_as_the_labels_is_no_feature():
    assert check(FLATS, FLATS.price).flagged[9]
    for reference in (FLATS[10:], (FLATS[10:].drop(columns="price"), FLATS.price[10:].to_numpy())):
        assert check(FLATS[9:10].drop(columns="price"), FLATS.price[9:10], reference=reference).flagged.all()


def test_annotators_columns_may_have_any_names_and_any_spelling_of_true():
    votes = pd.DataFrame({0: [True, False] * 15, 1: [True, False] * 15, 2: [1.0, 0.0] * 15})
    for names in (votes.columns, [0, 1, 2]):
        assert not check(votes, names).doubtful.any()
    assert not check(votes[1:2], votes.columns, reference=votes).doubtful.any()
    with pytest.raises(InputError, match="no column '7'"):
        check(votes, [0, 7])


def test_lists_of_whole_numbers_are_tags_unless_they_are_one_hot():
    assert check(FLATS.assign(price=[[0, 5], [1, None]] * 20), "price").kind == "tags"
    with pytest.raises(InputError, match="lists of 0 and 1"):
        check(FLATS.assign(price=[[0, 1], [1, 0]] * 20), "price")
    with pytest.raises(InputError, match="'cat' is not a list"):
        check(FLATS.assign(price=["cat", *[["cat", "dog"]] * 39]), "price")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": "number"}, "choose auto, numbers or classes"),
        ({"threshold": 0.5}, "threshold does not apply to numbers"),
        ({"reference": IRIS}, "In the reference: There is no column 'price'"),
    ],
)
def test_an_option_that_does_not_fit_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        check(FLATS, "price", **options)
