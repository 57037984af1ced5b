"""`auto` beside LDNF and cleanlab on the regression panel, and its calibration."""

import time
import warnings

import numpy as np
import pandas as pd
from cleanlab.regression.learn import CleanLearning
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import f1_score

from benchmarks.common import panel, save_plot, show, subplots
from labelsieve.store import NoCache
from labelsieve_service.cache.memory import MemoryCache
from tests.support.answers import with_cache

# `auto` was developed on seed 1. The peers take minutes a seed, so they run on the first of these alone.
SEEDS = (0, 2)
RATES = (0.05, 0.1, 0.2, 0.3)
PROBABILITY_EDGES = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.9, 1)


def with_labelsieve(method, cache):
    def judge(case):
        result = with_cache(cache, "filter_regression", features=case.features, labels=case.labels, method=method)
        return result.score, ~result.keep, result.doubtful, result.noise_rate

    return judge


def boosted_trees():
    return HistGradientBoostingRegressor(random_state=0)


def cleanlab_issues(model, features, labels):
    features = np.where(np.isnan(features), np.nanmedian(features, axis=0), features)
    with warnings.catch_warnings(action="ignore"):
        return CleanLearning(model, seed=0).find_label_issues(features, labels)


def with_cleanlab(model):
    def judge(case):
        issues = cleanlab_issues(model(), case.features, case.labels)
        flagged = issues.is_label_issue.to_numpy()
        return -issues.label_quality.to_numpy(), flagged, flagged, flagged.mean()

    return judge


def measure(judge, seed):
    cases, rows = panel("regression_cases"), []
    for case in cases.cases(seed=seed):
        started = time.process_time()
        suspicion, flagged, doubtful, rate = judge(case)
        seconds = time.process_time() - started
        extra = {"noise": case.noise, "seconds": seconds, "rate_error": abs(rate - case.wrong.mean())}
        extra["doubtful"] = f1_score(case.wrong, doubtful) if case.wrong.any() else np.nan
        rows.append(cases.score(case, suspicion, flagged) | extra)
    rows = pd.DataFrame(rows)
    summary = cases.summarise(rows)
    worst = rows.flagged[rows.noise == "none"].max()
    return {
        "AP": summary["average_precision"],
        "F1": summary["f1"],
        "F1 of doubtful": rows.doubtful.mean(),
        "error ratio": summary["error_ratio"],
        "clean rows dropped, mean / worst": f"{summary['clean_flagged']:.2%} / {worst:.2%}",
        "error of the rate": rows.rate_error[rows.noise != "none"].mean(),
        "CPU seconds": rows.seconds.mean(),
    }


def calibration(cache):
    rows, cases = [], []
    for case in (case for seed in SEEDS for case in panel("regression_cases").cases(seed=seed)):
        result = with_cache(cache, "filter_regression", features=case.features, labels=case.labels)
        rows.append(pd.DataFrame({"probability": result.probability, "wrong": case.wrong}))
        figures = {"held": np.mean((result.lower <= case.true_labels) & (case.true_labels <= result.upper))}
        for rate in RATES:
            dropped = ~with_cache(
                cache, "filter_regression", features=case.features, labels=case.labels, false_discovery_rate=rate
            ).keep
            figures[rate] = (dropped & ~case.wrong).sum() / max(1, dropped.sum())
        cases.append(figures)
    rows, cases = pd.concat(rows), pd.DataFrame(cases)
    bins = rows.groupby(pd.cut(rows.probability, PROBABILITY_EDGES, include_lowest=True)).mean()
    print(f"\nOf the rows given more than 0.9, {rows.wrong[rows.probability > 0.9].mean():.1%} are wrong.")
    print(f"The 90% interval holds {cases.held.mean():.1%} of the true labels", end=" ")
    print(f"({cases.held.between(0.85, 0.95).sum()} of {len(cases)} cases lie within 85 to 95%).")
    show("False discovery rate", cases[list(RATES)].mean().rename_axis("asked for").to_frame("mean over the cases"))

    figure, (reliability, coverage, discoveries) = subplots(3)
    reliability.plot([0, 1], [0, 1], ":", color="grey")
    reliability.plot(bins.probability, bins.wrong, "o-")
    reliability.set(title="Probability", xlabel="probability given", ylabel="share really wrong")
    coverage.axvspan(0.85, 0.95, color="0.92")
    coverage.hist(cases.held, np.linspace(0.75, 1, 26))
    coverage.set(title="90% interval", xlabel="share of true labels inside", ylabel="cases")
    discoveries.plot([0, max(RATES)], [0, max(RATES)], ":", color="grey")
    discoveries.plot(RATES, cases[list(RATES)].mean(), "o-")
    discoveries.set(title="False discovery rate", xlabel="rate asked for", ylabel="mean rate over the cases")
    save_plot(figure, "calibration")


def run_auto():
    cache = MemoryCache(2**28)
    figures = {f"auto, seed {seed}": measure(with_labelsieve("auto", cache), seed) for seed in SEEDS}
    show("Numeric labels", pd.DataFrame(figures).T.rename_axis("method"))
    calibration(cache)


def run_peers():
    peers = {
        "ldnf": with_labelsieve("ldnf", NoCache()),
        "cleanlab, default model": with_cleanlab(lambda: None),
        "cleanlab, boosting": with_cleanlab(boosted_trees),
    }
    figures = {name: measure(judge, SEEDS[0]) for name, judge in peers.items()}
    show(f"The peers, seed {SEEDS[0]}", pd.DataFrame(figures).T.rename_axis("method"))


def run():
    run_auto()
    run_peers()
