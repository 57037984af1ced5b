"""Class labels on texts, with the default encoder and with n-grams alone, beside cleanlab on the same embeddings."""

import warnings

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from benchmarks.common import panel, show
from benchmarks.embeddings import encoded_texts
from labelsieve import detect_label_noise


def logistic_probabilities(vectors, given):
    folds = StratifiedKFold(shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        return cross_val_predict(
            LogisticRegression(C=10, max_iter=200), vectors, given, cv=folds, method="predict_proba"
        )


def with_cleanlab(vectors, labels):
    given = np.unique(labels, return_inverse=True)[1]
    probabilities = logistic_probabilities(vectors, given)
    return -get_label_quality_scores(given, probabilities), find_label_issues(given, probabilities, n_jobs=1)


def figure(wrong, score, flagged):
    if not wrong.any():
        return f"{flagged.mean():.2%}"
    return f"{average_precision_score(wrong, score):.3f} / {f1_score(wrong, flagged):.3f}"


def small_sets():
    figures = {}
    for name in ("news", "questions-0", "banking-0"):
        frame = panel("text_and_tag_cases").text_case(name)
        frame = frame[frame.true.isin(frame.true.value_counts().index[:6])]
        for rows in (60, 150, 400):
            samples = (frame.sample(rows, random_state=seed) for seed in range(4, 9))
            share = np.mean([detect_label_noise(one.true, texts=one.text).flagged.mean() for one in samples])
            figures.setdefault(name, {})[f"{rows} rows"] = f"{share:.1%}"
    show("Small clean samples, by n-grams alone: the share flagged", pd.DataFrame(figures).T.rename_axis("set"))


def run():
    small_sets()
    cases, figures = panel("text_and_tag_cases"), {}
    for name in cases.TEXTS:
        frame = cases.text_case(name)
        embeddings, wrong = encoded_texts(frame.text.tolist()), frame.label != frame.true
        both, alone = (
            detect_label_noise(frame.label, texts=frame.text, text_embeddings=one) for one in (embeddings, None)
        )
        figures[name] = {
            "with the encoder": figure(wrong, both.score, both.flagged),
            "n-grams alone": figure(wrong, alone.score, alone.flagged),
            "cleanlab": figure(wrong, *with_cleanlab(embeddings.values, frame.label)),
        }
    show("Texts: AP / F1, or the share flagged of a clean set", pd.DataFrame(figures).T.rename_axis("set"))
