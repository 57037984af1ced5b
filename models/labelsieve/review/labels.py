"""Numbers, dates and durations as the text in which a review shows and stores them."""

from datetime import datetime

import numpy as np
import pyarrow as pa

from labelsieve.arrays import Floats
from labelsieve.data.times import DAY, format_times
from labelsieve.io.dates import durations_from
from labelsieve.review.corrections import Label, LabelKind

_EPOCH = datetime(1970, 1, 1)
_MOST_DECIMALS = 6
_SHARE_OF_LABELS = 0.95


def labels_of_numbers(numbers: Floats, kind: LabelKind, digits: int) -> list[str]:
    if kind == "numbers":
        return ["" if number != number else f"{number + 0.0:.{digits}g}" for number in numbers.tolist()]
    texts = format_times(numbers, "date" if kind == "dates" else "duration", has_time_of_day=True)
    return [(text or "").removesuffix(" 00:00:00") for text in texts.tolist()]


def number_of(label: Label | None, kind: LabelKind) -> float:
    """NaN for anything else."""
    try:
        if kind == "durations":
            seconds = durations_from(pa.array([str(label)]).dictionary_encode())
            return np.nan if seconds is None else float(seconds[0])
        return (datetime.fromisoformat(str(label)) - _EPOCH).total_seconds() if kind == "dates" else float(str(label))
    except (ValueError, TypeError):
        return np.nan


def as_precise_as(given: Floats, forecasts: Floats, kind: LabelKind) -> Floats:
    """Rounded as the given labels are: to whole days, to cents, or at most to six digits."""
    given = given[~np.isnan(given)]
    units = (DAY, 60, 1) if kind != "numbers" else 10.0 ** -np.arange(_MOST_DECIMALS + 1)
    for unit in units:
        if (np.abs(given / unit - np.round(given / unit)) < 1e-4).mean() >= _SHARE_OF_LABELS and given.std() > unit / 9:
            return np.round(forecasts / unit) * unit
    return np.array([float(f"{number:.6g}") for number in forecasts]) if kind == "numbers" else forecasts
