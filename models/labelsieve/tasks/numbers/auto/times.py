"""Labels that are dates or durations, in seconds."""

import numpy as np

from labelsieve.arrays import Floats
from labelsieve.data.times import DAY
from labelsieve.learning.matrix import FeatureMatrix


def origins_of(labels: Floats, table: FeatureMatrix | None) -> Floats:
    """A date is learnt as the time since the column that it follows most closely, as an arrival does a departure."""

    def spread(origins: Floats) -> float:
        return float(np.subtract(*np.nanquantile(labels - origins, [0.9, 0.1])))

    columns = [
        seconds for seconds in (table.values.T[table.is_time] if table else ()) if np.isnan(seconds).mean() < 0.5
    ]
    origins = min([np.zeros(len(labels)), *columns], key=spread)
    return np.where(np.isnan(origins), labels - np.nanquantile(labels - origins, 0.5, method="lower"), origins)


def step_of(labels: Floats) -> int:
    """The longest part of a day, such as a minute, of which every label is a whole number. 1 for a second or less."""
    return int(np.gcd.reduce(np.r_[labels.clip(-1e18, 1e18), DAY].astype(np.int64)))
