"""Models that are fitted once on reference rows and kept as arrays, so that a later batch only applies them.

They are a line, kernel ridge regression on its residuals and, for a table, boosted trees. The reference rows get
out-of-sample scores, so theirs and the new rows' can be judged together.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.learning.boosting import boost, predicted_by
from labelsieve.learning.content import Content
from labelsieve.learning.encoded import EncodedRows
from labelsieve.learning.folds import FEWEST_FOLDS, FOLDS, assign_folds
from labelsieve.learning.kernel_ridge import KernelRidge
from labelsieve.learning.ridge import with_intercept
from labelsieve.progress import steps

_LINEAR_PENALTY = 1.0
_CELLS_AT_ONCE = 20_000_000


def fit_reference(
    rows: EncodedRows,
    targets: Floats,
    groups: Indexes | None,
    seed: int,
    boosting: Mapping[str, Any] | None,
    trusted_by: Callable[[Floats], Mask],
    is_usable: Mask,
) -> tuple[Floats, dict[str, Array]]:
    """The known rows' scores by model, row and target; and the arrays for `scores_of_new_rows`.

    `boosting` has the trees' settings. The other models are fitted again on the rows that are `trusted_by` the scores.
    """
    known, model, trees = rows.known, dict[str, Array](), []
    importance = np.ones(rows.cells.values.shape[1])
    if boosting and len(importance):
        labels = targets[:, 0] if targets.shape[1] == 1 else targets.argmax(axis=1)
        folds, categories = (
            assign_folds(known, FOLDS, seed, groups, FEWEST_FOLDS),
            np.flatnonzero(rows.cells.is_category),
        )
        settings = {**boosting, "categories": categories.tolist(), "min_data_per_group": 5, "keeps_trees": True}
        boosted = boost(rows.cells.values[:known], labels, is_usable.astype(np.float64), folds, **settings)
        trees, importance = [boosted.predictions.reshape(targets.shape)], boosted.importance
        model["trees"] = boosted.trees[0]
    model["stretch"] = importance[rows.owner] ** 0.25
    kernel = KernelRidge(rows.as_content(model["stretch"]).take(np.arange(known)), groups)
    columns, is_trusted = with_intercept(rows.linear[:known]), is_usable
    for is_refit in steps("Learning from the reference", (False, True)):
        used = columns * is_trusted[:, None]
        inverse = np.linalg.inv(used.T @ used + _LINEAR_PENALTY * np.eye(columns.shape[1]))
        model["line"] = inverse @ (used.T @ targets)
        leverage = np.einsum("ij,ij->i", used @ inverse, used)[:, None]
        line = targets - (targets - columns @ model["line"]) / np.maximum(1 - leverage, 1e-9)
        fit = kernel.fit(targets - line, is_trusted)
        scores = np.array([line, line + fit.predictions, *trees])
        if not is_refit:
            is_trusted = trusted_by(scores) & is_usable
    return scores, model | {"duals": fit.duals, "mean": fit.mean, "block": kernel.block_of_rows}


def scores_of_new_rows(rows: EncodedRows, model: Mapping[str, Array]) -> Floats:
    known, count = rows.known, len(rows.linear)
    line = with_intercept(rows.linear[known:]) @ model["line"]
    content = rows.as_content(model["stretch"])
    reference, step = content.take(np.arange(known)), 1 + _CELLS_AT_ONCE // known
    batches = (content.take(np.arange(start, min(start + step, count))) for start in range(known, count, step))
    scores = [line, line + model["mean"] + np.vstack([_by_kernel(one, reference, model) for one in batches])]
    if "trees" in model:
        scores.append(predicted_by(model["trees"], rows.cells.values[known:]).reshape(line.shape))
    return np.array(scores)


def _by_kernel(batch: Content, reference: Content, model: Mapping[str, Array]) -> Array:
    """A row takes the block of the reference row that is most like it."""
    kernel = batch.kernel(reference)
    kernel *= model["block"] == model["block"][kernel.argmax(axis=1), None]
    return np.asarray(kernel @ model["duals"])
