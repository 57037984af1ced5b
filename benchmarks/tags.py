"""Sets of tags, beside cleanlab with a logistic model for each tag."""

import warnings

import numpy as np
import pandas as pd
from cleanlab.multilabel_classification import get_label_quality_scores
from cleanlab.multilabel_classification.filter import find_label_issues
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale

from benchmarks.common import panel, show
from benchmarks.embeddings import encoded_texts
from labelsieve import detect_label_noise


def as_lists(marks):
    return [np.flatnonzero(row).tolist() for row in marks.to_numpy()]


def with_cleanlab(points, given):
    model, folds = OneVsRestClassifier(LogisticRegression(C=0.1, max_iter=200)), KFold(shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        found = cross_val_predict(model, scale(points), given.to_numpy(int), cv=folds, method="predict_proba")
        return -get_label_quality_scores(as_lists(given), found), find_label_issues(as_lists(given), found, n_jobs=1)


def run():
    cases, figures = panel("text_and_tag_cases"), {}
    for name in cases.TAGS:
        features, given, true = cases.tag_case(name)
        points, inputs = features, {"features": features}
        if "text" in features:
            embeddings = encoded_texts(features.text.tolist())
            points, inputs = embeddings.values, {"texts": features.text, "text_embeddings": embeddings}
        result, clean = (detect_label_noise(as_lists(one), **inputs) for one in (given, true))
        wrong, (their_score, their_flags) = (given != true).any(axis=1), with_cleanlab(points, given)
        is_mended = np.array([one == other for one, other in zip(result.suggested, as_lists(true), strict=True)])
        figures[name] = {
            "AP": average_precision_score(wrong, result.score),
            "F1": f1_score(wrong, result.flagged),
            "flags that are wrong": wrong[result.flagged].mean(),
            "of those, mended": is_mended[result.flagged & wrong].mean(),
            "clean rows flagged": f"{clean.flagged.mean():.1%}",
            "cleanlab's AP": average_precision_score(wrong, their_score),
            "its F1": f1_score(wrong, their_flags),
            "its clean rows flagged": f"{with_cleanlab(points, true)[1].mean():.1%}",
        }
    show("Tags", pd.DataFrame(figures).T.rename_axis("set"))
