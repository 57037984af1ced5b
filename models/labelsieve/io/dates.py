"""Dates and durations, from text to seconds and back."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import numpy as np
import pyarrow as pa

from labelsieve.arrays import Floats
from labelsieve.data.cells import as_numbers, number_in
from labelsieve.data.columns import TIME_TYPE
from labelsieve.data.times import DAY

_DURATION = re.compile(r"(?:(-?\d{1,5}) days?,? )?([+-])?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", re.ASCII)
_DAYS = [mark.join(order) for order in (("%d", "%m", "%Y"), ("%m", "%d", "%Y"), ("%Y", "%m", "%d")) for mark in "/.-"]
_DAYS += [day.replace("%Y", "%y") for day in _DAYS[:6]]
_DAYS += ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y"]
_FORMATS = [day + time for day in _DAYS for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")]


def dates_from(words: pa.DictionaryArray) -> Floats | None:
    """Seconds since 1970. None unless every word is a date in one spelling, and that can be read in only one way."""
    if not len(words.dictionary) or not re.search(r"\d\D+\d", words.dictionary[0].as_py()):
        return None
    for iso_8601 in (TIME_TYPE, pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            words.dictionary[:1].cast(iso_8601)  # fails sooner than all of them would
            return _by_row(as_numbers(words.dictionary.cast(iso_8601).to_numpy(), "dates"), words)
    parsers: list[Callable[[str], datetime]] = [datetime.fromisoformat, *(partial(_parse, form) for form in _FORMATS)]
    readings = []
    for parse in parsers:
        with suppress(ValueError):
            if (reading := [number_in(parse(word.as_py())) for word in words.dictionary]) not in readings:
                readings.append(reading)
    return _by_row(np.array(readings[0]), words) if len(readings) == 1 else None


def durations_from(words: pa.DictionaryArray) -> Floats | None:
    """Seconds, if every word is a duration: 4:09, 4:09:00, or either with "2 days" before it."""
    seconds = []
    for word in words.dictionary:
        if not (match := _DURATION.fullmatch(word.as_py())):
            return None
        seconds.append(_duration(match))
    return _by_row(np.array(seconds), words) if seconds else None


def spelled_like(examples: Sequence[str]) -> Callable[[datetime], str]:
    """Writes a moment as a column's cells are written. A moment with no zone is in UTC."""
    with suppress(ValueError):
        first, example = datetime.fromisoformat(examples[0]), max(examples, key=len)

        def as_iso_8601(moment: datetime) -> str:
            moment = moment.replace(tzinfo=UTC).astimezone(first.tzinfo) if first.tzinfo else moment
            text = moment.isoformat("T" if "T" in example else " ")
            if len(example) <= len("2000-01-01 00:00"):
                return text.removesuffix(":00").removesuffix(" 00:00" * (":" not in example))
            return text.replace("+00:00", "Z") if example.endswith("Z") else text

        return as_iso_8601
    for form in _FORMATS:
        with suppress(ValueError):
            if all(_parse(form, cell) for cell in examples):
                return partial(_format, form)
    return str


def _format(form: str, moment: datetime) -> str:
    return moment.strftime(form)


def _by_row(seconds: Floats, words: pa.DictionaryArray) -> Floats:
    return np.asarray(pa.array(seconds).take(words.indices), dtype=np.float64)


def _parse(form: str, cell: str) -> datetime:
    return datetime.strptime(cell, form)


def _duration(match: re.Match[str]) -> float:
    days, sign, hours, minutes, seconds = match.groups("0")
    return int(days) * DAY + (-1 if sign == "-" else 1) * (int(hours) * 3600 + int(minutes) * 60 + float(seconds))
