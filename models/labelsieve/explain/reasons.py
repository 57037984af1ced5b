"""For each doubtful row, a sentence that a person can check, and trusted rows like it."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import rankdata

from labelsieve.api.declaration import name_of
from labelsieve.api.results import Detection, Explanation, NoiseEstimate, Result
from labelsieve.arrays import Floats
from labelsieve.data.columns import Kind, column_name, kind_of, numbers_of
from labelsieve.data.dataset import Dataset
from labelsieve.data.numeric_labels import NumericLabels
from labelsieve.data.tag_labels import TagLabels
from labelsieve.data.times import DAY, as_texts
from labelsieve.explain.similar import likeness
from labelsieve.phrases import quoted

_UNDONE = {
    "decimal": "a slipped decimal point",
    "unit": "in another unit",
    "sign": "a wrong sign",
    "digits": "two digits exchanged",
}
_NOT_UNDONE = {"default": "one value typed in many times", "shift": "in a block of labels that slid to other rows"}
_TAG_PROBLEMS = {"missing": "lacks {}", "extra": "should not have {}"}
_OUTPUTS_OF_CLASSES = 8

# From a row and the name for those like it, the sentence.
_Reason = Callable[[int, str], str]


def explanations(dataset: Dataset[Any], result: Result, seed: int) -> list[Explanation]:
    doubtful = np.flatnonzero(result.doubtful)
    if not len(doubtful):
        return []
    if isinstance(result, NoiseEstimate):
        reason = _of_a_number(dataset, result)
        outputs = rankdata(result.lower / 2 + result.upper / 2, nan_policy="omit")[:, None]
    else:
        assert isinstance(result, Detection)
        reason = (_of_tags if isinstance(dataset.labels, TagLabels) else _of_a_class)(dataset, result)
        outputs = _class_outputs(dataset, result)
    is_trusted = dataset.judged & (~result.doubtful if dataset.reference is None else dataset.reference)
    found = likeness(dataset, doubtful, is_trusted, np.nan_to_num(outputs), seed)
    return [
        Explanation(row, reason(row, _those_like(dataset, row, found.columns)), similar)
        for row, similar in zip(doubtful.tolist(), found.similar, strict=True)
    ]


def _those_like(dataset: Dataset[Any], row: int, columns: list[int]) -> str:
    if dataset.items is not None:
        return "its item's labels"
    things = "images" if dataset.embeddings else "texts" if dataset.texts and dataset.features is None else "rows"
    cells = [f"{column_name(dataset.features, at)} {_cell(dataset, row, at)}" for at in columns]
    return f"{things} like it" + (f" ({', '.join(cells)})" if cells else "")


def _cell(dataset: Dataset[Any], row: int, column: int) -> str:
    assert dataset.features is not None
    value = dataset.features.column(column).slice(row, 1)
    if kind_of(value) is Kind.CATEGORY:
        return "missing" if value.null_count else quoted(value[0].as_py())
    [[number]] = seconds = numbers_of(value)
    if np.isnan(number):
        return "missing"
    return as_texts(seconds[0], "date", number % DAY > 0)[0] if kind_of(value) is Kind.TIME else f"{number:,.6g}"


def _of_a_number(dataset: Dataset[NumericLabels], result: NoiseEstimate) -> _Reason:
    labels, time_kind = dataset.labels.values, dataset.labels.time_kind
    has_time_of_day = bool(np.nanmax(labels % DAY))

    def text(value: float, form: str = ",.12g") -> str:
        return as_texts(np.array([value]), time_kind, has_time_of_day)[0] if time_kind else format(value, form)

    def reason(row: int, others: str) -> str:
        label, lower, upper, slip = labels[row], result.lower[row], result.upper[row], result.slip[row]
        # Enough digits to tell the interval's ends apart, and no more.
        decimals = int(np.clip(1 - np.floor(np.log10((upper - lower) or abs(upper) or 1)), 0, 12))
        usual = " to ".join(text(end, f",.{decimals}f") for end in sorted({lower, upper}))
        # The interval is no evidence where it holds the label, or rests on the other half of an exchange.
        is_evidence = not slip or (slip != "exchange" and not lower <= label <= upper)
        parts = [
            f"The label is {text(label)}"
            + f", where {others} {'have' if dataset.items is None else 'point to'} {usual}" * is_evidence
        ]
        if slip in _NOT_UNDONE:
            parts.append(_NOT_UNDONE[slip])
        elif slip:
            restored = result.suggested[row]
            cause = _UNDONE.get(slip) or f"exchanged with {_column_holding(dataset, row, restored)}"
            parts.append(f"{cause}, so probably {text(restored, ',.8g')}")
        return "; ".join(parts) + "."

    return reason


def _column_holding(dataset: Dataset[Any], row: int, value: float) -> str:
    """Of the columns with that value in the row, the one in which it is most extreme."""
    extremity = {
        column_name(dataset.features, at): abs((column.to_numpy() < value).mean() - 0.5)
        for at, column in enumerate(dataset.features.columns if dataset.features else ())
        if kind_of(column) is Kind.NUMBER and column[row].as_py() == value
    }
    return max(extremity, key=extremity.__getitem__, default="another column")


def _of_a_class(dataset: Dataset[Any], result: Detection) -> _Reason:
    def reason(row: int, others: str) -> str:
        label, suggested = (quoted(name_of(one[row])) for one in (dataset.labels.values, result.suggested))
        if label == suggested:
            return f"The label is {label}, and {others} leave that in doubt."
        subject = f"{others} point" if dataset.has_features or dataset.items else "the probabilities point"
        return f"The label is {label}, where {subject} to {suggested}."

    return reason


def _of_tags(dataset: Dataset[Any], result: Detection) -> _Reason:
    problems = defaultdict(list)
    for one in result.tags:
        problems[one.index].append(_TAG_PROBLEMS[one.problem].format(quoted(name_of(one.tag))))
    return lambda row, others: f"Going by its other tags and by {others}, it {', or '.join(problems[row])}."


def _class_outputs(dataset: Dataset[Any], result: Detection) -> Floats:
    """A random projection, so that its size does not follow the number of classes."""
    codes = np.random.default_rng(0).normal(size=(len(result.classes), _OUTPUTS_OF_CLASSES))
    if isinstance(dataset.labels, TagLabels):
        return np.asarray(dataset.labels.has @ codes)
    positions = {value: at for at, value in enumerate(result.classes)}
    return np.asarray(codes[[positions.get(one, 0) for one in result.suggested]] * result.likelihood[:, None])
