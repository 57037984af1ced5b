"""Out-of-fold class probabilities from table rows, embeddings or texts.

Several models score each row, and `Calibration` stacks them.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.learning.design import Design, category_codes, crowded_columns
from labelsieve.learning.folds import FEWEST_FOLDS, FOLDS, assign_folds, by_fold
from labelsieve.learning.kernel_ridge import KernelRidge
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.parts import kept_part
from labelsieve.progress import stage, steps
from labelsieve.randomness import generator
from labelsieve.tasks.classes.calibration import Calibration
from labelsieve.tasks.classes.column_models import ColumnModels
from labelsieve.threads import single_threaded_blas

# Beyond this the models, which are small, gain next to nothing. A rare class keeps more than its share.
ROWS_TO_LEARN_FROM, _FEWEST_OF_A_CLASS_IN_A_FOLD = 100_000, 40
# With this many other gaps in a column, the models have half learnt what a gap there means.
_GAPS_TO_LEARN_FROM = 10
_SOFTNESS = 0.05

# From the rows that it may learn from, its scores for all.
_Model = Callable[[Mask], Floats]


def probe(
    table: FeatureMatrix,
    given: Indexes,
    class_count: int,
    groups: Indexes | None,
    seed: int,
    confirmed: Mask,
) -> tuple[Floats, bool]:
    """Also whether the table's content predicts the labels better than its columns do."""
    folds = assign_folds(len(given), FOLDS, seed, groups, FEWEST_FOLDS)
    is_learnt = np.ones(len(given), dtype=bool) if table.content else _sample(given, folds, seed)
    columns = table.without(table.is_component) if table.is_component.any() else table
    sample, others, targets = columns.take(is_learnt), np.flatnonzero(~is_learnt), np.eye(class_count)[given[is_learnt]]
    by_category = [_class_shares(one, given, class_count, folds) for one in columns.values.T[crowded_columns(sample)]]
    by_category = [sum(by_category)] if by_category else []  # type: ignore[list-item]

    probabilities, models, fixed = np.empty((len(given), class_count)), list[_Model](), []
    with single_threaded_blas, stage("Fitting models", 2 + bool(len(others))) as advance:
        if table.content:
            models.append(partial(KernelRidge(table.content, groups).predict, targets))
        if columns.values.shape[1]:
            design, is_embedding = Design.of(sample, seed), table.is_embedding
            of_columns = ColumnModels(
                design, targets, folds[is_learnt], seed, is_embedding=is_embedding, has_others=bool(len(others))
            )
            models += [ridge.fit for ridge in of_columns.ridges]
            fixed = [*of_columns.tree_scores, *(shares[is_learnt] for shares in by_category)]
        advance()
        scores, calibration = _stacked(models, fixed, given[is_learnt], confirmed[is_learnt], bool(table.content))
        log_priors = np.log((np.bincount(given, minlength=class_count) + 1) / (targets.sum(axis=0) + 1))
        probabilities[is_learnt] = calibration.probabilities(scores, log_priors)
        advance()

        def of_others(rows: Indexes) -> list[Floats]:
            design = Design.of(columns.take(rows), seed, like=sample)
            found = [*of_columns.of_others(design, folds[rows]), *(shares[rows] for shares in by_category)]
            return [calibration.probabilities(np.array(found), log_priors)]

        for start in steps("Scoring", range(0, len(others), ROWS_TO_LEARN_FROM)):
            rows = others[start : start + ROWS_TO_LEARN_FROM]
            [probabilities[rows]] = kept_part(partial(of_others, rows))
    shrink_to_uniform(probabilities, _is_class_seen(given, folds) * completeness(table))
    return probabilities, bool(table.content and (scores.argmax(axis=2) == given).mean(axis=1).argmax() < 2)


def _stacked(
    models: list[_Model], fixed: list[Floats], given: Indexes, confirmed: Mask, has_content: bool
) -> tuple[Floats, Calibration]:
    """The `models` are fitted once more without the suspects. A confirmed label is never left out."""
    is_trusted = np.ones(len(given), dtype=bool)
    for is_refit in steps("Fitting models", (False, True)):
        found = [model(is_trusted) for model in steps("Fitting models", models)]
        found[1:1] = [as_log_probabilities(found[0])] if has_content else []
        scores = np.array(found + fixed)
        calibration = Calibration.fit(scores, given)
        if not is_refit and (is_trusted := ~calibration.suspects(scores, given) | confirmed).all():
            break
    return scores, calibration


def as_log_probabilities(scores: Floats) -> Floats:
    """Ridge scores estimate probabilities, so their logarithm is the other scale on which to stack them."""
    return np.asarray(np.log(_SOFTNESS * np.logaddexp(0, scores / _SOFTNESS) + 1e-4))


def _sample(given: Indexes, folds: Indexes, seed: int) -> Mask:
    cells = given * FOLDS + folds
    share = np.maximum(ROWS_TO_LEARN_FROM / len(given), _FEWEST_OF_A_CLASS_IN_A_FOLD / np.bincount(cells)[cells])
    return np.asarray(generator(seed, "sample").random(len(given)) < share)


def _class_shares(column: Floats, given: Indexes, class_count: int, folds: Indexes) -> Floats:
    """For a column with many categories: the classes of the other folds' rows of a row's category."""
    codes, prior = category_codes(column), np.bincount(given, minlength=class_count) / len(given)

    def of_fold(fold: int, rows: Indexes) -> Floats:
        rest = folds != fold
        counts = csr_array((np.ones(rest.sum()), (codes[rest], given[rest])), (codes.max() + 1, class_count))
        found = counts[codes[rows]].toarray() + prior
        return np.asarray(found / found.sum(axis=1, keepdims=True))

    return by_fold(folds, of_fold)


def _is_class_seen(given: Indexes, folds: Indexes) -> Floats:
    """0 for a row whose class has no member in another fold: its models could not have predicted that class."""
    cells = given * (folds.max() + 1) + folds
    return np.asarray(np.bincount(given)[given] > np.bincount(cells)[cells], dtype=np.float64)


def shrink_to_uniform(probabilities: Floats, reliability: Floats) -> None:
    """In place, as far as each row's falls short of 1."""
    probabilities *= reliability[:, None]
    probabilities += (1 - reliability[:, None]) / probabilities.shape[1]


def completeness(table: FeatureMatrix) -> Floats:
    """A gap is filled with its column's median. Where gaps are rare, the models take that guess for a measurement."""
    gaps = np.isnan(table.values)
    unfamiliarity = _GAPS_TO_LEARN_FROM / (_GAPS_TO_LEARN_FROM + gaps.sum(axis=0))
    return np.asarray(1 - np.einsum("ij,j->i", gaps, unfamiliarity) / max(1, gaps.shape[1]))
