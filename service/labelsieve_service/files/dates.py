"""A column of dates as a column of numbers, so that a trend over time can be learnt."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

_DAYS = [mark.join(order) for order in (("%d", "%m", "%Y"), ("%m", "%d", "%Y"), ("%Y", "%m", "%d")) for mark in "/.-"]
_DAYS += [day.replace("%Y", "%y") for day in _DAYS[:6]]
_DAYS += ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y"]
_FORMATS = [day + time for day in _DAYS for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")]


def seconds_by_cell(cells: list[str]) -> dict[str, float] | None:
    """None unless every cell is a date in one spelling, and that spelling can be read in only one way."""
    parsers: list[Callable[[str], datetime]] = [datetime.fromisoformat, *(partial(_parse, form) for form in _FORMATS)]
    readings = []
    for parse in parsers:
        try:
            reading = {cell: _seconds(parse(cell)) for cell in cells}
        except ValueError:
            continue
        if reading not in readings:
            readings.append(reading)
    return readings[0] if len(readings) == 1 else None


def _parse(form: str, cell: str) -> datetime:
    return datetime.strptime(cell, form)


def _seconds(moment: datetime) -> float:
    return moment.timestamp() if moment.tzinfo else (moment - datetime(1970, 1, 1)).total_seconds()
