"""A request's rows as the blocks that are judged, with their folds and their forecasters."""

from collections.abc import Iterator

import numpy as np

from labelsieve.arrays import Mask
from labelsieve.learning.calendar import with_calendar
from labelsieve.learning.design import Design
from labelsieve.learning.duplicates import copy_groups, merged_groups
from labelsieve.learning.folds import FEWEST_FOLDS, FOLDS, assign_folds
from labelsieve.learning.kernel_ridge import KernelRidge
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.progress import steps
from labelsieve.randomness import generator
from labelsieve.tasks.numbers.auto.ensemble import Ensemble
from labelsieve.tasks.numbers.auto.forecast import Forecaster, GivenPredictions
from labelsieve.tasks.numbers.auto.study import Block
from labelsieve.tasks.numbers.auto.warp import Warp
from labelsieve.tasks.numbers.method import Rows

# A larger table is judged in random blocks, so that time grows in step with the rows and memory hardly grows.
BLOCK_ROWS = 60_000
# They are drawn in runs, so that a shifted stretch of rows stays recognisable.
_RUNS_A_BLOCK = 250


def blocks_of(rows: Rows) -> Iterator[tuple[Mask, Block]]:
    count, evidence = len(rows.labels), rows.evidence
    groups, cells = None, np.empty((count, 0))
    if isinstance(evidence, FeatureMatrix):
        # In a table of measurements, rows close together are a fine grid, and are what the models learn from.
        groups = merged_groups(rows.groups, copy_groups(evidence, with_near_copies=evidence.is_embedding), FOLDS)
        cells = cells if evidence.is_embedding else evidence.values[:, ~(evidence.is_category | evidence.is_component)]
    folds = assign_folds(count, FOLDS, rows.seed, groups, FEWEST_FOLDS)
    runs = np.arange(count) // max(1, BLOCK_ROWS // _RUNS_A_BLOCK)
    blocks = generator(rows.seed, "blocks").permutation(runs[-1] + 1)[runs] % -(-count // BLOCK_ROWS)

    def block_of(members: Mask) -> Block:
        own_folds = np.unique(folds[members], return_inverse=True)[1]
        table = evidence.take(members) if isinstance(evidence, FeatureMatrix) else None
        design = table and Design.of(with_calendar(table), generator(rows.seed, "design"))
        own_groups = None if groups is None else groups[members]
        content = KernelRidge(table.content, own_groups) if table and table.content else None

        def forecaster_for(warp: Warp) -> Forecaster:
            if design:
                return Ensemble(design, content, own_folds, rows.seed)
            return GivenPredictions(warp.forward(np.asarray(evidence)[members]))

        return Block(rows.labels[members], table, cells[members], own_folds, forecaster_for, rows.is_time, rows.seed)

    for block in steps("Fitting models", range(blocks.max() + 1)):
        yield blocks == block, block_of(blocks == block)
