import pandas as pd
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.linear_model import LinearRegression

from labelsieve import LabelNoiseFilter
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
