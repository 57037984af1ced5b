"""Several labels for one item, beside the majority and CROWDLAB."""

import warnings

import numpy as np
import pandas as pd
from cleanlab.multiannotator import get_label_quality_multiannotator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale

from benchmarks.common import data_folder, show
from labelsieve import detect_label_noise, filter_regression

CLASS_SETS = ("bluebirds", "rte", "web", "dog", "music_genre")


def votes_of(name):
    return pd.read_csv(data_folder() / "data" / "annotators" / f"{name}.csv.gz")


def accuracy(votes, consensus):
    return (consensus == votes.true)[~votes.item.duplicated()].mean()


def with_crowdlab(votes, features):
    """It needs a model's probabilities. Without features it gets the votes' smoothed shares."""
    classes, given = np.unique(votes.label, return_inverse=True)
    wide = votes.assign(given=given).pivot_table("given", "item", "worker", aggfunc="first")
    counts = pd.crosstab(votes.item, given).to_numpy()
    probabilities = (counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True)
    with warnings.catch_warnings(action="ignore"):
        if features is not None:
            points, model = scale(features.loc[wide.index]), LogisticRegression(C=0.1, max_iter=300)
            probabilities = cross_val_predict(model, points, counts.argmax(axis=1), method="predict_proba")
        found = get_label_quality_multiannotator(wide, probabilities, verbose=False)
    rows = wide.index.get_indexer(votes.item)
    quality = found["detailed_label_quality"].to_numpy(float)[rows, wide.columns.get_indexer(votes.worker)]
    return classes[found["label_quality"].consensus_label.to_numpy(int)][rows], -quality


def of_classes(votes, features=None):
    by_vote = None if features is None else features.loc[votes.item].set_index(votes.index)
    result = detect_label_noise(votes.label, items=votes.item, sources=votes.worker, features=by_vote)
    wrong, (consensus, suspicion) = votes.label != votes.true, with_crowdlab(votes, features)
    return {
        "consensus": accuracy(votes, result.suggested),
        "majority": accuracy(votes, votes.groupby("item").label.transform(lambda labels: labels.mode()[0])),
        "CROWDLAB": accuracy(votes, consensus),
        "AP": average_precision_score(wrong, result.score),
        "CROWDLAB's AP": average_precision_score(wrong, suspicion),
        "F1": f1_score(wrong, result.flagged),
        "flags that are wrong": wrong[result.flagged].mean(),
    }


def classes():
    figures = pd.DataFrame({name: of_classes(votes_of(name)) for name in CLASS_SETS})
    figures["mean"] = figures.mean(axis=1)
    music = pd.read_csv(data_folder() / "data" / "real_errors" / "music_genre_majority.csv.gz")
    features = music.drop(columns=["label", "true", "wrong"], errors="ignore")
    figures["music_genre with its features"] = pd.Series(of_classes(votes_of("music_genre"), features))
    show("Several class labels", figures.T.rename_axis("set"))


def numbers():
    votes = votes_of("emotion_numeric")
    result, by_item = (
        filter_regression(labels=votes.label, items=votes.item, sources=votes.worker),
        votes.groupby("item"),
    )
    answers = {"consensus": result.suggested} | {name: by_item.label.transform(name) for name in ("mean", "median")}
    errors = {name: (answer - votes.true)[~votes.item.duplicated()] for name, answer in answers.items()}
    figures = {
        name: {"absolute": one.abs().mean(), "root mean square": (one**2).mean() ** 0.5} for name, one in errors.items()
    }
    show(
        f"emotion_numeric: error, with {result.flagged.mean():.1%} flagged",
        pd.DataFrame(figures).T.rename_axis("by"),
        2,
    )

    votes = votes_of("flight_arrivals")
    result = filter_regression(labels=votes.label, items=votes.flight, sources=votes.source)
    distance = (votes.label - votes.groupby("flight").label.transform("median")).abs()
    rankings = {"score": result.score, "distance from the median": distance}
    figures = pd.Series({name: average_precision_score(votes.wrong, by) for name, by in rankings.items()}, name="AP")
    title = f"flight_arrivals, with {result.flagged.sum()} flags of which {votes.wrong[result.flagged].sum()} are wrong"
    show(title, figures.rename_axis("by").to_frame())


def run():
    classes()
    numbers()
