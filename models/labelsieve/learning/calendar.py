"""Dates as the models need them: a trend, and the cycles of the day, the week and the year."""

import numpy as np

from labelsieve.arrays import Floats
from labelsieve.inputs.table import Table

_DAY = 86_400
_YEAR = 365.2425 * _DAY


def with_calendar(table: Table) -> Table:
    """Each time column as a number, and after the other columns its weekday, season and time of day."""
    if not table.times:
        return table
    values, is_category = table.values.copy(), table.is_category.copy()
    weekdays, cycles = [], []
    for position, seconds in table.times.items():
        values[:, position], is_category[position] = seconds, False
        weekdays.append(seconds // _DAY % 7)
        cycles += [*_phase(seconds, _YEAR), *_phase(seconds, _DAY)]
    is_category = np.r_[is_category, [True] * len(weekdays), [False] * len(cycles)].astype(bool)
    return Table(np.column_stack([values, *weekdays, *cycles]), is_category)


def _phase(seconds: Floats, period: float) -> list[Floats]:
    angle = seconds % period * (2 * np.pi / period)
    return [np.sin(angle), np.cos(angle)]
