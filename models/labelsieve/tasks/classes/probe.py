"""Out-of-fold class probabilities from table rows, embeddings or texts.

Several models score each row, and `Calibration` stacks them. The ridge models fit one-hot labels by least squares,
on which a wrong label pulls far less than on a logistic model.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from labelsieve.arrays import Floats, Indexes, Mask
from labelsieve.learning.design import Design
from labelsieve.learning.folds import FEWEST_FOLDS, FOLDS, assign_folds
from labelsieve.learning.kernel_ridge import KernelRidge
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.learning.ridge import kernel_columns, ridge_scores
from labelsieve.parts import kept_part
from labelsieve.progress import stage, steps
from labelsieve.randomness import generator
from labelsieve.tasks.classes import trees
from labelsieve.tasks.classes.calibration import Calibration
from labelsieve.threads import single_threaded_blas

_LINEAR_PENALTIES = (0.1, 30, 1000, 10_000, 100_000)
_KERNEL_PENALTIES = (0.003, 0.1, 1, 10)
_LANDMARKS_FOR_TABLES, _LANDMARKS_FOR_EMBEDDINGS = 500, 1500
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
    """Also whether the table's content predicts the labels better than its columns do.

    The ridge models are fitted once more without the suspects. A confirmed label is never left out.
    """
    folds, targets = assign_folds(len(given), FOLDS, seed, groups, FEWEST_FOLDS), np.eye(class_count)[given]
    with single_threaded_blas, stage("Fitting models", 3) as advance:
        models: list[_Model] = []
        if table.content:
            models.append(partial(KernelRidge(table.content, groups).predict, targets))
            models.append(lambda _: as_log_probabilities(scores[0]))
        others: list[Floats] = []
        if not table.is_component.all():
            ridges, others = _models_of_columns(table.without(table.is_component), targets, folds, seed)
            models += ridges
        advance()

        scores = np.empty((len(models) + len(others), *targets.shape))
        scores[len(models) :] = np.reshape(others, scores[len(models) :].shape)
        is_trusted = np.ones(len(given), dtype=bool)
        for is_refit in (False, True):
            for at, model in steps("Fitting models", list(enumerate(models))):
                scores[at] = model(is_trusted)
            calibration = Calibration.fit(scores, given)
            advance()
            if is_refit or (is_trusted := ~calibration.suspects(scores, given) | confirmed).all():
                break
    reliability = (_is_class_seen(given, folds) * completeness(table))[:, None]
    probabilities = reliability * calibration.probabilities(scores) + (1 - reliability) / class_count
    return probabilities, bool(table.content and (scores.argmax(axis=2) == given).mean(axis=1).argmax() < 2)


def as_log_probabilities(scores: Floats) -> Floats:
    """Ridge scores estimate probabilities, so their logarithm is the other scale on which to stack them."""
    return np.asarray(np.log(_SOFTNESS * np.logaddexp(0, scores / _SOFTNESS) + 1e-4))


def _models_of_columns(
    table: FeatureMatrix, targets: Floats, folds: Indexes, seed: int
) -> tuple[list[_Model], list[Floats]]:
    """The ridge models, and the scores of those that are fitted once."""
    rng, given, class_count = generator(seed, "probe"), targets.argmax(axis=1), targets.shape[1]
    design = Design.of(table, rng)
    landmarks = rng.permutation(len(given))
    if table.is_embedding:
        others, kernel = [], kernel_columns(design.compressed, landmarks[:_LANDMARKS_FOR_EMBEDDINGS], sharpness=1.0)
    else:
        with stage("Growing trees", 2) as advance:
            votes, importance = kept_part(lambda: trees.forest(design.compressed, given, class_count, folds, seed))
            advance()
            boosted = trees.boosted(design.compressed, given, class_count, folds)
        # Among very many classes, only the votes' logarithm tells a close second from an impossible class.
        others = [votes, *(boosted or [np.log(votes + 1 / class_count)])]
        relevance = np.sqrt(importance / (design.compressed.std(axis=0) + 1e-9))
        kernel = kernel_columns(design.compressed * relevance, landmarks[:_LANDMARKS_FOR_TABLES], sharpness=2.0)
    if design.many_valued:
        others.append(np.sum([_class_shares(codes, given, class_count, folds) for codes in design.many_valued], 0))

    def ridge_on(columns: Floats, choices: Sequence[float]) -> _Model:
        penalties = list(choices)

        def fitted(is_trusted: Mask) -> list[Floats]:
            scores, chosen = ridge_scores(columns, targets, is_trusted.astype(np.float64), folds, penalties)
            return [scores, np.array([chosen])]

        def scores_of(is_trusted: Mask) -> Floats:
            scores, chosen = kept_part(lambda: fitted(is_trusted))
            penalties[:] = chosen.tolist()
            return scores

        return scores_of

    return [ridge_on(design.linear, _LINEAR_PENALTIES), ridge_on(kernel, _KERNEL_PENALTIES)], others


def _class_shares(codes: Indexes, given: Indexes, class_count: int, folds: Indexes) -> Floats:
    """For a column with many categories: the classes of the other folds' rows of a row's category."""
    shares = np.empty((len(given), class_count))
    for fold in range(folds.max() + 1):
        held = folds == fold
        counts = csr_array((np.ones((~held).sum()), (codes[~held], given[~held])), (codes.max() + 1, class_count))
        found = counts[codes[held]].toarray() + np.bincount(given, minlength=class_count) / len(given)
        shares[held] = found / found.sum(axis=1, keepdims=True)
    return shares


def _is_class_seen(given: Indexes, folds: Indexes) -> Floats:
    """0 for a row whose class has no member in another fold: its models could not have predicted that class."""
    cells = given * (folds.max() + 1) + folds
    return np.asarray(np.bincount(given)[given] > np.bincount(cells)[cells], dtype=np.float64)


def completeness(table: FeatureMatrix) -> Floats:
    """A gap is filled with its column's median. Where gaps are rare, the models take that guess for a measurement."""
    gaps = np.isnan(table.values)
    unfamiliarity = _GAPS_TO_LEARN_FROM / (_GAPS_TO_LEARN_FROM + gaps.sum(axis=0))
    return np.asarray(1 - gaps @ unfamiliarity / max(1, gaps.shape[1]))
