"""Columns of dates and durations, as seconds."""

import re
from datetime import date, datetime, timedelta

import numpy as np

from labelsieve.arrays import Array, Floats
from labelsieve.inputs.cells import number_in

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def dates_in(column: Array) -> Floats | None:
    """Seconds since 1970, if the column holds only dates and gaps. Text counts where it is ISO 8601."""
    if column.dtype != object:
        return None
    seconds = []
    for cell in column:
        if isinstance(cell, str) and _ISO_DAY.match(cell):
            try:
                cell = datetime.fromisoformat(cell)
            except ValueError:
                return None
        if not (isinstance(cell, date) or cell is None or cell == "" or cell != cell):
            return None
        seconds.append(number_in(cell) if isinstance(cell, date) else np.nan)
    found = np.array(seconds, dtype=np.float64)
    return None if np.isnan(found).all() else found


def holds_durations(column: Array) -> bool:
    return column.dtype == object and any(isinstance(cell, timedelta) for cell in column)
