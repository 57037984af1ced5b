"""Tables of numeric labels whose truth is known, on which the probability of a wrong label is fitted.

They are real tables and made-up ones, untouched and with planted errors. The panel's tables are not among them, and
neither is a third of the untouched tables, so those can be reported on.
"""

import zlib
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import numeric_errors as errors
from benchmarks.common import data_folder, matrix_of
from benchmarks.known_sets import family_of, log_uniform, made_from
from benchmarks.made_up_numbers import KINDS, predicted
from labelsieve.tasks.numbers.auto.blocks import blocks_of
from labelsieve.tasks.numbers.auto.codes import missing_value_codes
from labelsieve.tasks.numbers.auto.special_values import spike_of
from labelsieve.tasks.numbers.auto.study import Study, study_of
from labelsieve.tasks.numbers.method import Rows

PANEL_FAMILIES = {"abalone", "forest", "energy", "airfoil", "parkinsons"}


@dataclass(frozen=True)
class KnownSet:
    family: str
    kind: str
    study: Study
    wrong: np.ndarray


def is_held_out(name):
    return zlib.crc32(f"held out {family_of(name)}".encode()) % 3 == 0


def tables(folder):
    for path in sorted((data_folder() / "data" / folder).glob("*.csv.gz")):
        yield path.name.removesuffix(".csv.gz"), pd.read_csv(path)


def studied(family, kind, features, labels, true, rng, predictions=None):
    if predictions is None and rng.random() < 0.08:
        predictions = predicted(features, labels, rng)
    evidence = matrix_of(features) if predictions is None else np.reshape(predictions, (len(labels), -1))
    rows = Rows(labels, evidence, None, int(rng.integers(99)))
    ordinary = ~missing_value_codes(labels, None)
    ordinary &= labels != spike_of(labels[ordinary])
    if ordinary.sum() < 15 or not np.ptp(labels[ordinary]):
        return []
    [(_, block)] = blocks_of(rows)
    return [KnownSet(family, kind, study_of(block, ordinary)[0], (np.abs(labels - true) > 1e-8)[ordinary])]


def with_errors(features, true, typical, rng):
    """The name of a kind of error, and the table with some of them."""
    # By name: how to plant it, how often it is chosen, and the largest share of the rows that it takes.
    kinds = {name: (plant, 1, 0.12) for name, plant in errors.SLIPS.items()}
    kinds |= {"decimal": (errors.decimal, 2.5, 0.1), "wide": (errors.wide, 6, 0.45), "stray": (errors.stray, 2, 0.25)}
    kinds |= {"offset": (errors.offset, 2, 0.22), "anywhere": (errors.anywhere, 0.7, 0.3)}
    kinds |= {"factor": (errors.factor, 0.8, 0.15), "beyond": (errors.beyond_the_scatter(typical), 2, 0.3)}
    weights = np.array([weight for _, weight, _ in kinds.values()])
    names, labels = rng.choice(list(kinds), 1 + (rng.random() < 0.12), p=weights / weights.sum()), true
    for name in names:
        plant, _, most = kinds[name]
        share = rng.choice([0, log_uniform(0.005, most, rng), rng.uniform(0.02, most)], p=[0.15, 0.45, 0.4])
        features, labels = plant(features, labels, max(round(share * len(true)), rng.choice([1, 1, 2, 3])), rng)
    return " and ".join(names), features, labels


def variants(family, features, true, rng, noisy, predictions=None):
    sets = studied(family, "none", features, true, true, rng, predictions)
    if not sets:
        return []
    study = sets[0].study
    typical = max(np.median(np.abs(study.labels - study.warp.back(study.forecast.centre))), true.std() / 200)
    for _ in range(noisy):
        sets += studied(family, *with_errors(features, true, typical, rng), true, rng, predictions)
    return sets


def of_a_column(name, frame, column, rows, noisy, rng):
    """With no column named, any that holds measurements. The sample keeps the rows' order."""
    frame = frame.iloc[np.sort(rng.permutation(len(frame))[: int(log_uniform(*rows, rng))])]
    numbers = frame.select_dtypes("number")
    candidates = numbers.columns[numbers.nunique() >= rng.choice([4, 12, 12])]
    if column is None and not len(candidates):
        return []
    column = column or rng.choice(candidates)
    frame = frame[np.isfinite(frame[column])]
    if len(frame) < 15:
        return []
    return variants(family_of(name), frame.drop(columns=column), frame[column].to_numpy(float), rng, noisy)


def of_fewer_columns(name, frame, noisy, rng):
    """Without the columns that explain them, honest labels show second regimes and long tails."""
    frame = frame.loc[:, rng.random(frame.shape[1]) < rng.uniform(0.4, 0.9)]
    return of_a_column(name, frame, None, (600, 2000), noisy, rng) if frame.shape[1] > 1 else []


def of_a_made_up_table(family, make, number, rng):
    table = make(number, rng)
    return variants(family, pd.DataFrame(table.points), table.labels, rng, table.noisy_copies, table.predictions)


def recipes():
    found = {}
    for folder in ("wild/numbers", "wild/classes", "classes"):
        for name, frame in tables(folder):
            if is_held_out(name) or family_of(name) in PANEL_FAMILIES:
                continue
            if folder == "wild/numbers":
                found[f"{name} whole"] = partial(of_a_column, name, frame, "target", (3001, 3001), 1)
                found[f"{name} part"] = partial(of_a_column, name, frame, "target", (100, 1500), 4)
            for number, rows in enumerate([(25, 600), (300, 1500), (300, 2000), (600, 1500), (300, 1500)]):
                found[f"{folder} {name} {number}"] = partial(
                    of_a_column, name, frame, None, rows, [3, 2, 2, 1, 0][number]
                )
            for number, noisy in enumerate([0, 0, 1, 1, 2]):
                found[f"{folder} {name} fewer {number}"] = partial(of_fewer_columns, name, frame, noisy)
    for kind, (make, count) in KINDS.items():
        for number in range(count):
            found[f"{kind} {number}"] = partial(of_a_made_up_table, f"{kind} {number}", make, number)
    return found


def known_sets():
    return made_from(recipes(), "numeric-sets")
