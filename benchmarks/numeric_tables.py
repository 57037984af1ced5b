"""`auto` on real tables: as they are, with the common slips planted, and with errors of their own."""

import zlib

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import average_precision_score

from benchmarks import numeric_errors
from benchmarks.common import data_folder, matrix_of, show
from benchmarks.numeric_labels import boosted_trees, cleanlab_issues
from benchmarks.numeric_sets import is_held_out, tables
from labelsieve import filter_regression
from labelsieve.learning.encoding import unit_scaled
from labelsieve.threads import thread_count

SHARE_SLIPPED = 0.02
# cleanlab takes a quarter of a minute a case, so the slips go into this many of the held-out tables.
TABLES_WITH_SLIPS = 16
MOST_ROWS_WITH_SLIPS = 1000


def by_cleanlab(features, labels):
    points = unit_scaled(matrix_of(features))
    return cleanlab_issues(boosted_trees(), points, labels).is_label_issue.to_numpy()


def untouched():
    rows = []
    for name, features in tables("wild/numbers"):
        result = filter_regression(features, features.pop("target"))
        part = "held out" if is_held_out(name) else "in the fit"
        rows.append((name, part, 1 - result.keep_ratio, result.doubtful.mean()))
    rows = pd.DataFrame(rows, columns=["table", "part", "flagged", "doubtful"]).set_index("table")
    figures = {
        f"{part} ({len(some)})": {
            "flagged, mean": some.flagged.mean(),
            "tables that lose over 2%": (some.flagged > 0.02).mean(),
            "worst table": some.flagged.max(),
            "doubtful, mean": some.doubtful.mean(),
        }
        for part, some in (*rows.groupby("part"), ("all", rows))
    }
    show("Untouched tables", pd.DataFrame(figures).T.rename_axis("tables").map("{:.2%}".format))
    show("The most flagged", rows.nlargest(8, "flagged"))


def slipped_cases():
    held_out = [(name, frame) for name, frame in tables("wild/numbers") if is_held_out(name)]
    for name, frame in sorted(held_out, key=lambda table: zlib.crc32(table[0].encode()))[:TABLES_WITH_SLIPS]:
        features = frame.iloc[:MOST_ROWS_WITH_SLIPS].copy()
        true = features.pop("target").to_numpy(float)
        for kind, plant in numeric_errors.SLIPS.items():
            rng = np.random.default_rng(zlib.crc32(f"{name} {kind}".encode()))
            changed, labels = plant(features, true, round(SHARE_SLIPPED * len(true)), rng)
            if (labels != true).any():
                yield kind, changed, labels, true


def of_a_slip(kind, features, labels, true, peer=by_cleanlab):
    wrong, result = labels != true, filter_regression(features, labels)
    cuts = {"flagged": ~result.keep, "doubtful": result.doubtful, "cleanlab": peer(features, labels)}
    named = {"named": result.slip == kind, "restored": np.isclose(result.suggested, true, rtol=1e-9)}
    return [
        {"slip": kind, "cut": cut, "wrong": wrong.sum(), "right": (~wrong).sum(), "found": (marked & wrong).sum()}
        | {"false": (marked & ~wrong).sum(), "F1": 2 * (marked & wrong).sum() / (marked.sum() + wrong.sum())}
        | {name: (rows & marked & wrong).sum() if cut != "cleanlab" else np.nan for name, rows in named.items()}
        for cut, marked in cuts.items()
    ]


def show_slips(cases):
    groups = pd.DataFrame([row for case in cases for row in case]).groupby(["slip", "cut"], sort=False)
    sums = groups.sum(min_count=1)
    figures = {"F1": groups.F1.mean(), "found": sums.found / sums.wrong, "right labels marked": sums.false / sums.right}
    figures |= {f"of those found, {name}": sums[name] / sums.found for name in ("named", "restored")}
    show("Slips", pd.DataFrame(figures))


def real_errors():
    rows = {}
    for path in ("real_errors/air_co", "real_errors/metaphor_novelty", "annotators/flight_arrivals"):
        features = pd.read_csv(data_folder() / "data" / f"{path}.csv.gz").drop(columns="true")
        labels, wrong = features.pop("label"), features.pop("wrong")
        result = filter_regression(features, labels)
        rankings = {"score": result.score, "distance from the suggestion": np.abs(result.noise)}
        rows[path.split("/")[1]] = {name: average_precision_score(wrong, by) for name, by in rankings.items()}
    show("Real errors: AP", pd.DataFrame(rows).T.rename_axis("table"))


def run():
    untouched()
    real_errors()
    show_slips(Parallel(thread_count())(delayed(of_a_slip)(*case) for case in slipped_cases()))
