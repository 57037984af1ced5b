"""Dates and durations, from text to seconds and back."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Literal

import numpy as np

from labelsieve.arrays import Array, Floats

TimeKind = Literal["date", "duration"]

_DAY = 86_400
_DURATION = re.compile(r"(?:(-?\d{1,5}) days?,? )?([+-])?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", re.ASCII)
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


def durations_in(cells: Array) -> Floats | None:
    """Seconds, if every cell is a gap or a duration: 4:09, 4:09:00, or either with "2 days" before it."""
    matches = {cell: _DURATION.fullmatch(str(cell)) for cell in set(cells) - {None}}
    if not matches or None in matches.values():
        return None
    return np.array([_duration(match) if (match := matches.get(cell)) else np.nan for cell in cells])


def _duration(match: re.Match[str]) -> float:
    days, sign, hours, minutes, seconds = match.groups("0")
    return int(days) * _DAY + (-1 if sign == "-" else 1) * (int(hours) * 3600 + int(minutes) * 60 + float(seconds))


def as_times(seconds: Floats, kind: TimeKind) -> Array:
    microseconds = (seconds * 1e6).round().astype("m8[us]")
    return np.asarray(np.datetime64(0, "us") + microseconds if kind == "date" else microseconds)


def as_texts(seconds: Floats, kind: TimeKind, has_time_of_day: bool) -> Array:
    """To the second, with None for a gap. Dates are ISO 8601, in UTC where they had a zone."""
    present, texts = seconds[~np.isnan(seconds)].clip(-1e12, 1e12).round(), np.full(len(seconds), None)
    if kind == "date":
        unit: Literal["s", "D"] = "s" if has_time_of_day else "D"
        written = [text.replace("T", " ") for text in np.datetime_as_string(as_times(present, kind), unit).tolist()]
    else:
        written = [
            f"{'-' * (whole < 0)}{abs(whole) // 3600}:{abs(whole) // 60 % 60:02}:{abs(whole) % 60:02}"
            for whole in present.astype(np.int64).tolist()
        ]
    texts[~np.isnan(seconds)] = written
    return texts
