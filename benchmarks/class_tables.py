"""Class labels on tables, beside cleanlab. Each table is judged by networks that were fitted without it."""

import itertools
import warnings

import numpy as np
import pandas as pd
from cleanlab.classification import CleanLearning
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from lightgbm import LGBMClassifier
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import scale

from benchmarks.class_sets import by_our_classifier, class_tables
from benchmarks.common import flipped, panel, save_plot, show, subplots
from benchmarks.fit_classes import judged
from benchmarks.known_sets import family_of
from benchmarks.networks import without
from labelsieve import detect_label_noise
from labelsieve.decide.cuts import within_rate
from labelsieve.learning.posterior import load_posterior
from labelsieve.tasks.classes.judgement import POSTERIOR

TABLES = {"digits": load_digits, "wine": load_wine, "breast cancer": load_breast_cancer}
NOISES = {
    "clean": (0, False),
    "10% even": (0.1, False),
    "30% even": (0.3, False),
    "10% one way": (0.1, True),
    "30% one way": (0.3, True),
}
SEEDS = (1, 2)
RATES = (0.05, 0.1, 0.2, 0.3)


def left_out(name, features, labels, true):
    known = by_our_classifier(family_of(name), features, labels, true)
    return known, judged(known, without(known.family, load_posterior(POSTERIOR)))


def untouched():
    rows, probabilities = [], []
    for name, features, labels in class_tables("wild/classes"):
        known, judgement = left_out(name, features, labels, labels)
        probabilities.append(judgement.probability)
        sizes = np.bincount(known.given)
        for method, marked in (
            ("labelsieve, flagged", judgement.flagged),
            ("labelsieve, doubtful", judgement.doubtful),
            ("cleanlab", find_label_issues(known.given, known.probabilities, n_jobs=1)),
        ):
            loses_a_class = ((np.bincount(known.given, marked) >= sizes / 5) & (sizes >= 20)).any()
            rows.append((method, name, marked.mean(), marked.mean() > 0.02, loses_a_class))
    rows = pd.DataFrame(rows, columns=["method", "table", "share", "is_over", "loses_a_class"])
    figures = rows.groupby("method", sort=False).agg(
        **{
            "rows, mean": ("share", "mean"),
            "tables over 2%": ("is_over", "mean"),
            "worst table": ("share", "max"),
            "tables where a class loses a fifth": ("loses_a_class", "mean"),
        }
    )
    show("Untouched tables", figures.map("{:.2%}".format))
    show(
        "The most flagged",
        rows[rows.method == "labelsieve, flagged"].set_index("table")[["share"]].nlargest(5, "share"),
    )
    return np.concatenate(probabilities)


def with_boosted_cleanlab(case):
    model, features = LGBMClassifier(n_jobs=1, verbose=-1), pd.get_dummies(case.features).to_numpy(float)
    labels = np.unique(case.labels, return_inverse=True)[1]
    probabilities = cross_val_predict(
        model, features, labels, cv=KFold(shuffle=True, random_state=0), method="predict_proba"
    )
    flagged = find_label_issues(labels, probabilities, n_jobs=1)
    return -get_label_quality_scores(labels, probabilities), flagged, flagged, flagged.mean()


def summary(answers):
    """`answers` pairs each case with its ranking, flags, doubts and noise rate."""
    cases = panel("class_cases")
    flags, doubts = (
        cases.summarise(pd.DataFrame(cases.score(case, answer[0], answer[cut]) for case, answer in answers))
        for cut in (1, 2)
    )
    return {
        "AP": flags["average_precision"],
        "F1 of flagged": flags["f1"],
        "its precision": flags["precision"],
        "F1 of doubtful": doubts["f1"],
        "clean rows flagged": f"{flags['clean_flagged']:.2%}",
        "error of the rate": np.mean([abs(answer[3] - case.wrong.mean()) for case, answer in answers]),
    }


def planted():
    ours, rows, rates = [], [], []
    for case in panel("class_cases").cases():
        known, judgement = left_out(case.table, case.features, case.labels, case.true_labels)
        probability, differs = judgement.probability, known.probabilities.argmax(axis=1) != known.given
        ours.append((case, (judgement.score, judgement.flagged, judgement.doubtful, probability.mean())))
        ranking = average_precision_score(case.wrong, probability) if case.wrong.any() else np.nan
        rows.append(pd.DataFrame({"probability": probability, "wrong": case.wrong}))
        chosen = {rate: within_rate(probability * differs, rate) for rate in RATES}
        rates.append({rate: (flags & ~case.wrong).sum() / max(1, flags.sum()) for rate, flags in chosen.items()})
        rates[-1]["AP of the probability"] = ranking
    show("Planted errors", pd.DataFrame({"labelsieve": summary(ours)}).T.rename_axis("method"))
    rates = pd.DataFrame(rates).mean()
    print(f"\nRanked by the probability, the AP is {rates.pop('AP of the probability'):.3f}.")
    return pd.concat(rows), rates


def calibration(rows, rates, of_untouched):
    print(f"Of the labels given more than 0.9, {rows.wrong[rows.probability > 0.9].mean():.1%} are wrong.")
    show("False discovery rate", rates.rename_axis("asked for").to_frame("mean over the cases"))
    bins = rows.groupby(pd.cut(rows.probability, np.linspace(0, 1, 11), include_lowest=True)).mean()
    figure, (reliability, discoveries, clean) = subplots(3)
    reliability.plot([0, 1], [0, 1], ":", color="grey")
    reliability.plot(bins.probability, bins.wrong, "o-")
    reliability.set(title="Probability", xlabel="probability given", ylabel="share really wrong")
    discoveries.plot([0, max(RATES)], [0, max(RATES)], ":", color="grey")
    discoveries.plot(RATES, rates, "o-")
    discoveries.set(title="False discovery rate", xlabel="rate asked for", ylabel="mean rate over the cases")
    clean.hist(of_untouched, np.linspace(0, 1, 21), log=True)
    clean.set(title="Untouched tables", xlabel="probability given", ylabel="right labels")
    save_plot(figure, "class-calibration")


def swings():
    """How far the number of flags moves with the seed alone, where there is little or nothing to find."""
    counts = {
        (case.table, case.noise): [
            detect_label_noise(case.labels, features=case.features, seed=seed).flagged.sum() for seed in range(3)
        ]
        for case in panel("class_cases").cases()
        if case.noise in ("none", "few")
    }
    counts = pd.DataFrame(counts).T.rename_axis(["table", "noise"])
    show("Flags by seed, the widest swings", counts.loc[(counts.max(axis=1) - counts.min(axis=1)).nlargest(3).index])


def scikit_learn_tables():
    rows = []
    for (table, load), (noise, how), seed in itertools.product(TABLES.items(), NOISES.items(), SEEDS):
        features, true = load(return_X_y=True)
        labels = flipped(true, *how, np.random.default_rng(seed))
        result = detect_label_noise(labels, features=features, seed=seed)
        # cleanlab's default model, given the scaled features that it needs to converge.
        learner = CleanLearning(LogisticRegression(max_iter=1000), seed=seed, find_label_issues_kwargs={"n_jobs": 1})
        theirs = learner.find_label_issues(scale(features), labels).is_label_issue.to_numpy()
        for name, flags in (("flagged", result.flagged), ("doubtful", result.doubtful), ("cleanlab", theirs)):
            rows.append((table, name, noise, f1_score(labels != true, flags) if how[0] else flags.mean()))
    figures = pd.DataFrame(rows, columns=["table", "method", "noise", "figure"])
    figures = figures.pivot_table("figure", ["table", "method"], "noise", sort=False)
    show("scikit-learn's tables: F1 (clean: the share marked)", figures)
    show("Mean F1", figures.drop(columns="clean").mean(axis=1).groupby("method").mean().to_frame("F1"))


def run_ours():
    of_untouched = untouched()
    calibration(*planted(), of_untouched)
    swings()
    scikit_learn_tables()


def run_peer():
    answers = [(case, with_boosted_cleanlab(case)) for case in panel("class_cases").cases()]
    show("Planted errors", pd.DataFrame({"cleanlab on boosted trees": summary(answers)}).T.rename_axis("method"))


def run():
    with warnings.catch_warnings(action="ignore"):  # the peers remark on every rare class
        run_ours()
        run_peer()
