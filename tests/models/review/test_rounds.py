import io

import numpy as np
import pandas as pd
import pytest

from labelsieve import pipeline
from labelsieve.context import Context
from labelsieve.review.downloads import download_of
from labelsieve.review.rounds import Judge, next_round
from tests.support import samples

JUDGE = Judge(pipeline.run, Context())


def test_a_round_learns_from_the_decisions_and_proposes_none_of_them_again(opened, tmp_path):
    """Once half of a misfiled corner is corrected, the other half stands out."""
    features, _, true = samples.blobs(300, classes=3)
    labels = np.array(["a", "b", "b"])[true]
    pd.DataFrame(features).add_prefix("x").assign(label=labels).to_csv(path := tmp_path / "t.csv", index=False)
    corner = np.flatnonzero(true == 2).tolist()
    assert not next_round(opened(path), JUDGE, 100).suspects

    later = next_round(opened(path, decide=dict.fromkeys(corner[5:], "a") | {corner[0]: "b"}), JUDGE, 3)

    assert {one.row for one in later.suspects} < set(corner[1:5]) and later.more == 1
    assert all(one.suggested == "a" and one.reason and len(one.similar) == 3 for one in later.suspects)


@pytest.mark.parametrize("label", ["arrival", "duration"])
def test_a_suggested_time_can_be_written_back(opened, tmp_path, label):
    flights = samples.flights().drop(columns=({"arrival", "duration"} - {label}).pop())
    flights.to_csv(path := tmp_path / "t.csv", index=False)
    worst = next_round(opened(path, label=label), JUDGE, 100).suspects[0]

    review = opened(path, label=label, decide={worst.row: worst.suggested})

    read = pd.to_datetime if label == "arrival" else pd.to_timedelta
    moved = flights[label] - read(pd.read_csv(io.BytesIO(download_of(review, values_alone=False)[1]))[label])
    assert moved[moved != pd.Timedelta(0)].dt.round("h").to_dict() == {9: pd.Timedelta(hours=5)}
    assert 9 not in [one.row for one in next_round(review, JUDGE, 100).suspects]


def test_labels_that_nothing_predicts_are_said_to_be_unjudged(opened, tmp_path):
    rng = np.random.default_rng(0)
    pd.DataFrame({"x": rng.random(300), "label": rng.choice(["a", "b"], 300)}).to_csv(path := tmp_path / "t.csv")
    assert "chance" in next_round(opened(path), JUDGE, 100).why_not_judged
