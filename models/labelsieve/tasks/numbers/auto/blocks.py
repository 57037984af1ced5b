"""A request's rows as the blocks that are judged, with their folds and their forecasters."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from labelsieve.arrays import Indexes
from labelsieve.learning.calendar import with_calendar
from labelsieve.learning.design import Design
from labelsieve.learning.duplicates import copy_groups, merged_groups
from labelsieve.learning.folds import FEWEST_FOLDS, FOLDS, assign_folds, renumbered
from labelsieve.learning.kernel_ridge import KernelRidge
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.progress import steps
from labelsieve.randomness import generator
from labelsieve.tasks.numbers.auto.ensemble import Ensemble
from labelsieve.tasks.numbers.auto.forecast import Forecaster, GivenPredictions
from labelsieve.tasks.numbers.auto.study import Block
from labelsieve.tasks.numbers.auto.warp import Warp
from labelsieve.tasks.numbers.method import Rows

# A larger table is judged in random blocks, and as far as they suit it by the first block's models.
BLOCK_ROWS = 60_000
# They are drawn in runs, so that a shifted stretch of rows stays recognisable.
_RUNS_A_BLOCK = 250


def blocks_of(rows: Rows) -> Iterator[tuple[Indexes, Block]]:
    count, evidence, groups = len(rows.labels), rows.evidence, None
    if isinstance(evidence, FeatureMatrix):
        # In a table of measurements, rows close together are a fine grid, and are what the models learn from.
        groups = merged_groups(rows.groups, copy_groups(evidence, with_near_copies=evidence.is_embedding), FOLDS)
    folds = assign_folds(count, FOLDS, rows.seed, groups, FEWEST_FOLDS)
    run_rows, block_count = max(1, BLOCK_ROWS // _RUNS_A_BLOCK), -(-count // BLOCK_ROWS)
    block_of_runs = generator(rows.seed, "blocks").permutation(-(-count // run_rows)) % block_count

    def block_of(members: Indexes, is_first: bool) -> Block:
        table = evidence.take(members) if isinstance(evidence, FeatureMatrix) else None
        content = (
            KernelRidge(table.content, None if groups is None else groups[members]) if table and table.content else None
        )
        design = cache(lambda: Design.of(with_calendar(table), rows.seed))  # type: ignore[arg-type]
        has_others = (
            is_first and block_count > 1 and not content and len(np.unique(folds[members])) == int(folds.max()) + 1
        )

        def forecaster_for(warp: Warp) -> Forecaster:
            if table:
                return Ensemble(design(), content, renumbered(folds[members]), rows.seed, has_others=has_others)
            return GivenPredictions(warp.forward(np.asarray(evidence)[members]))

        cells = np.empty((len(members), 0))
        if table and not table.is_embedding:
            cells = table.values[:, ~(table.is_category | table.is_component)]
        return Block(rows.labels[members], table, cells, folds[members], forecaster_for, rows.is_time, rows.seed)

    for block in steps("Fitting models", range(block_count)):
        members = (np.flatnonzero(block_of_runs == block)[:, None] * run_rows + np.arange(run_rows)).ravel()
        members = members[members < count]
        yield members, block_of(members, is_first=not block)
