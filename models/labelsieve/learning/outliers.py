"""Feature cells that lie far outside their column."""

from dataclasses import replace

import numpy as np

from labelsieve.learning.matrix import FeatureMatrix

_TAIL_SHARE = 0.005


def winsorised(table: FeatureMatrix, widths: float = 1.0, known: int | None = None) -> FeatureMatrix:
    """No number is further from the bulk of its column than `widths` times that bulk's width.

    The first `known` rows show where the bulk is.
    """
    values = table.values
    for position in np.flatnonzero(~table.is_category):
        column = np.ascontiguousarray(values[:, position])
        present = column[:known][~np.isnan(column[:known])]
        tail = 1 + int(_TAIL_SHARE * len(present))
        if len(present) > 2 * tail:
            low, high = np.partition(present, [tail, -1 - tail])[[tail, -1 - tail]].tolist()
            margin = widths * (high - low)
            if margin and ((column < low - margin) | (column > high + margin)).any():
                values = values.copy() if values is table.values else values
                values[:, position] = column.clip(low - margin, high + margin)
    return replace(table, values=values)
