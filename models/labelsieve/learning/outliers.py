"""Feature cells that lie far outside their column."""

from dataclasses import replace

import numpy as np

from labelsieve.learning.matrix import FeatureMatrix

_TAIL_SHARE = 0.005


def winsorised(table: FeatureMatrix, widths: float = 1.0) -> FeatureMatrix:
    """No number is further from the bulk of its column than `widths` times that bulk's width."""
    values = table.values.copy()
    for position in np.flatnonzero(~table.is_category):
        column = values[:, position]
        present = np.sort(column[~np.isnan(column)])
        tail = 1 + int(_TAIL_SHARE * len(present))
        if len(present) > 2 * tail:
            low, high = float(present[tail]), float(present[-1 - tail])
            if margin := widths * (high - low):
                np.clip(column, low - margin, high + margin, out=column)
    return replace(table, values=values)
