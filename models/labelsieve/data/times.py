"""Dates among untyped cells."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal

import numpy as np

from labelsieve.arrays import Array, Floats
from labelsieve.data.cells import number_in

TimeKind = Literal["date", "duration"]
DAY = 86_400

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def dates_in(cells: Iterable[object]) -> Floats | None:
    """Seconds since 1970, if the cells hold only dates and gaps. Text counts where it is ISO 8601."""
    seconds = []
    for cell in cells:
        if isinstance(cell, str) and _ISO_DAY.match(cell):
            try:
                cell = datetime.fromisoformat(cell)
            except ValueError:
                return None
        if not (isinstance(cell, date | None) or (isinstance(cell, str | float) and str(cell) in ("", "nan"))):
            return None
        seconds.append(number_in(cell) if isinstance(cell, date) else np.nan)
    found = np.array(seconds, dtype=np.float64)
    return None if np.isnan(found).all() else found


def as_times(seconds: Floats, kind: TimeKind) -> Array:
    microseconds = (seconds * 1e6).round().astype("m8[us]")
    return np.asarray(np.datetime64(0, "us") + microseconds if kind == "date" else microseconds)


def format_times(seconds: Floats, kind: TimeKind, has_time_of_day: bool) -> Array:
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
