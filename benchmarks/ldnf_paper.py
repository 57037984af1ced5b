"""The protocol of the LDNF paper: its Table 2, Table 3 and Figure 3."""

import itertools

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.stats import pearsonr, spearmanr
from sklearn.ensemble import RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVR

from benchmarks.common import regression_tables, show
from labelsieve import estimate_noise, filter_regression

SHARES = (0.2, 0.3, 0.4)
FILTERS = ("none", "reg_enn", "disc_enn", "cdf", "ldnf")
ROWS_FOR_TABLE_3 = 1000
TOLERANCE = 0.05
NOISES = {
    "U(±0.5)": lambda rng, count: rng.uniform(-0.5, 0.5, count),
    "U(±1)": lambda rng, count: rng.uniform(-1, 1, count),
    "N(0.5)": lambda rng, count: rng.normal(0, 0.5, count),
    "N(1)": lambda rng, count: rng.normal(0, 1, count),
    "Laplace(0.5)": lambda rng, count: rng.laplace(0, 0.5 / np.sqrt(2), count),
    "Laplace(1)": lambda rng, count: rng.laplace(0, 1 / np.sqrt(2), count),
}
PAPER_TABLE_2 = pd.DataFrame(
    {
        "Pearson": [0.731, 0.832, 0.862, 0.900, 0.856, 0.893],
        "Spearman": [0.524, 0.600, 0.555, 0.596, 0.477, 0.514],
        "EAD": [0.183, 0.210, 0.232, 0.298, 0.240, 0.311],
    },
    index=pd.Index(NOISES, name="noise"),
)
PAPER_TABLE_3 = pd.DataFrame(
    [
        [2.08, 1.82, 1.77, 1.23, 1.02],
        [0.82, 0.78, 0.80, 0.70, 0.68],
        [0.88, 0.82, 0.86, 0.79, 0.70],
        [0.97, 0.91, 0.91, 0.72, 0.67],
        [2.28, 2.03, 1.94, 1.32, 1.18],
        [0.87, 0.79, 0.82, 0.78, 0.72],
        [0.90, 0.95, 0.91, 0.82, 0.77],
        [1.05, 1.04, 1.15, 0.80, 0.75],
        [2.56, 2.27, 2.16, 1.57, 1.56],
        [1.08, 0.98, 0.94, 0.87, 0.86],
        [1.24, 1.07, 1.12, 0.91, 0.88],
        [1.45, 1.27, 1.31, 0.92, 0.90],
    ],
    index=pd.MultiIndex.from_product([["20%", "30%", "40%"], ["KNN", "SVR", "GPR", "RF"]], names=["noise", "model"]),
    columns=FILTERS,
)


def splits(rng, most_rows=None):
    """Each table scaled to [0, 1] and split 7 to 3."""
    for _, frame, labels in regression_tables():
        features, labels = minmax_scale(pd.get_dummies(frame).to_numpy(float)), minmax_scale(labels)
        rows = rng.permutation(len(labels))[:most_rows]
        train, test = np.split(rows, [int(0.7 * len(rows))])
        yield np.nan_to_num(features[train]), labels[train], np.nan_to_num(features[test]), labels[test]


def errors(rng, rows, share, noise):
    planted = np.zeros(rows)
    planted[: round(share * rows)] = NOISES[noise](rng, round(share * rows))
    return rng.permutation(planted)


def judging_models(features):
    """The paper gives no settings. These are fixed, so that every filter is tested alike."""
    return {
        "KNN": KNeighborsRegressor(3),
        "SVR": SVR(),
        "GPR": GaussianProcessRegressor(RBF(np.median(pdist(features))), alpha=0.5, optimizer=None, normalize_y=True),
        "RF": RandomForestRegressor(30, max_features=1 / 3, min_samples_leaf=5, random_state=0),
    }


def table_2(rng):
    rows = []
    for (features, labels, _, _), share, noise in itertools.product(splits(rng), SHARES, NOISES):
        planted = errors(rng, len(labels), share, noise)
        estimate, size = estimate_noise(features, labels + planted, method="ldnf").score, np.abs(planted)
        rows.append((noise, pearsonr(estimate, size)[0], spearmanr(estimate, size)[0], np.abs(estimate - size).mean()))
    ours = pd.DataFrame(rows, columns=["noise", *PAPER_TABLE_2]).groupby("noise", sort=False).mean()
    show("Table 2: LDNF's estimate against the true noise", ours.join(PAPER_TABLE_2, rsuffix=", paper"))
    gap = (ours - PAPER_TABLE_2)[["Pearson", "Spearman"]].abs().max(axis=None)
    print(f"\nThe largest difference of a correlation is {gap:.3f}.")
    return gap


def table_3_and_figure_3(rng):
    tests, kept = [], []
    for features, labels, test_features, test_labels in splits(rng, ROWS_FOR_TABLE_3):
        models = judging_models(features)
        for share, noise in [(0, "N(1)"), *itertools.product(SHARES, NOISES)]:
            noisy = labels + errors(rng, len(labels), share, noise)
            for method in FILTERS:
                keep = np.ones(len(noisy), bool)
                if method != "none":
                    keep = filter_regression(features, noisy, method=method).keep
                    kept.append((f"{share:.0%}", method, keep.mean()))
                for name, model in models.items() if share else ():
                    predicted = model.fit(features[keep], noisy[keep]).predict(test_features)
                    tests.append((f"{share:.0%}", name, method, np.mean((predicted - test_labels) ** 2)))

    ours = pd.DataFrame(tests, columns=["noise", "model", "filter", "error"])
    ours = ours.pivot_table("error", ["noise", "model"], "filter", sort=False)
    ratios = [table.div(table["none"], axis=0).map("{:.2f}".format) for table in (ours, PAPER_TABLE_3)]
    beside = (ratios[0] + " (" + ratios[1] + ")").assign(
        none=ours["none"].map("{:.3f}".format) + PAPER_TABLE_3["none"].map(" ({:.2f})".format)
    )
    show("Table 3: test error with no filter, and each filter's as a share of it (the paper's in brackets)", beside)
    shares = pd.DataFrame(kept, columns=["noise", "filter", "kept"]).pivot_table("kept", "noise", "filter", sort=False)
    show("Figure 3: the share of rows kept", shares.assign(ideal=[1 - share for share in (0, *SHARES)]), digits=2)


def run():
    gap = table_2(np.random.default_rng(0))
    table_3_and_figure_3(np.random.default_rng(1))
    assert gap <= TOLERANCE, "Table 2 no longer comes out"
