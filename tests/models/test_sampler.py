import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.linear_model import LinearRegression

from labelsieve import InputError, LabelNoiseFilter
from tests.support import samples

FEATURES, LABELS, WRONG = samples.table(200, wrong=10)


def test_a_data_frame_keeps_its_index():
    frame = pd.DataFrame(FEATURES, index=[f"flat {row}" for row in range(200)], columns=list("abc"))
    kept_frame, kept_labels = LabelNoiseFilter().fit_resample(frame, pd.Series(LABELS, index=frame.index))
    pd.testing.assert_frame_equal(kept_frame, frame[~WRONG])
    assert kept_labels.index.equals(kept_frame.index)


def test_in_a_pipeline_it_filters_when_fitting_and_not_when_predicting():
    pipeline = clone(make_pipeline(LabelNoiseFilter(top_k=10), LinearRegression())).fit(FEATURES, LABELS)
    expected = LinearRegression().fit(FEATURES[~WRONG], LABELS[~WRONG]).predict(FEATURES)
    assert pipeline.predict(FEATURES).tolist() == expected.tolist()


@pytest.mark.parametrize("names", [[0, 1, 2], ["a", "b", "c"]])
def test_it_takes_classes_for_classes(names):
    features, labels, _ = samples.blobs(wrong=5)
    sampler = LabelNoiseFilter().fit(features, np.take(names, labels))
    assert sampler.kind_ == "classes" and sampler.sample_indices_.tolist() == list(range(5, 300))
    with pytest.raises(InputError, match="look like classes"):
        LabelNoiseFilter("ldnf").fit(features, np.take(names, labels))


def test_it_says_so_when_it_takes_a_few_whole_numbers_for_measurements():
    features, labels, _ = samples.table(400)
    grades = (labels / 3 + np.random.default_rng(1).normal(0, 0.5, 400)).round()
    with pytest.warns(UserWarning, match="judged as numbers"):
        assert LabelNoiseFilter().fit(features, grades).kind_ == "grades"
