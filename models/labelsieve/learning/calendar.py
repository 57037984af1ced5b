"""Dates as the models need them: a trend, and the cycles of the day, the week and the year."""

from dataclasses import replace

import numpy as np

from labelsieve.arrays import Floats
from labelsieve.data.times import DAY
from labelsieve.learning.matrix import FeatureMatrix

_YEAR = 365.2425 * DAY


def with_calendar(table: FeatureMatrix) -> FeatureMatrix:
    """Each time column as a plain number, and after the other columns its weekday, season and time of day."""
    if not table.is_time.any():
        return table
    times = table.values.T[table.is_time]
    weekdays = [seconds // DAY % 7 for seconds in times]
    cycles = [wave for seconds in times for period in (_YEAR, DAY) for wave in _phase(seconds, period)]
    table = table.with_columns(np.column_stack(weekdays), is_category=True).with_columns(np.column_stack(cycles))
    return replace(table, is_time=np.zeros_like(table.is_time))


def _phase(seconds: Floats, period: float) -> list[Floats]:
    angle = seconds % period * (2 * np.pi / period)
    return [np.sin(angle), np.cos(angle)]
