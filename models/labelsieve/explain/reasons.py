"""For each doubtful row, a sentence that a person can check, and trusted rows like it."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.stats import rankdata

from labelsieve.api.declaration import name_of
from labelsieve.api.results import Detection, Explanation, NoiseEstimate, Result
from labelsieve.arrays import Floats, Indexes
from labelsieve.data.columns import Kind, column_name, kind_of, numbers_of
from labelsieve.data.dataset import Dataset
from labelsieve.data.numeric_labels import NumericLabels
from labelsieve.data.tag_labels import TagLabels
from labelsieve.data.times import DAY, format_times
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
_OUTPUTS_OF_CLASSES, _ROWS_TO_POLL = 8, 20_000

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
    described = zip(doubtful.tolist(), _those_like(dataset, doubtful, found.columns), found.similar, strict=True)
    return [Explanation(row, reason(row, others), similar) for row, others, similar in described]


def _those_like(dataset: Dataset[Any], rows: Indexes, columns: list[int]) -> list[str]:
    if dataset.items is not None:
        return ["its item's labels"] * len(rows)
    things = "images" if dataset.embeddings else "texts" if dataset.texts and dataset.features is None else "rows"
    if not columns:
        return [f"{things} like it"] * len(rows)
    cells = zip(*(_named_cells(dataset.features, at, rows) for at in columns), strict=True)
    return [f"{things} like it ({', '.join(some)})" for some in cells]


def _named_cells(features: pa.Table, at: int, rows: Indexes) -> list[str]:
    name, cells = column_name(features, at), features.column(at).take(rows)
    kind = kind_of(cells)

    def text(cell: Any) -> str:
        if cell is None or cell != cell:
            return "missing"
        if kind is Kind.TIME:
            return str(format_times(np.array([cell]), "date", cell % DAY > 0)[0])
        return quoted(cell) if kind is Kind.CATEGORY else f"{cell:,.6g}"

    values = cells.to_pylist() if kind is Kind.CATEGORY else numbers_of(cells)[:, 0].tolist()
    return [f"{name} {text(cell)}" for cell in values]


def _of_a_number(dataset: Dataset[NumericLabels], result: NoiseEstimate) -> _Reason:
    labels, time_kind = dataset.labels.values, dataset.labels.time_kind
    has_time_of_day = bool(np.nanmax(labels % DAY))

    def text(value: float, form: str = ",.12g") -> str:
        return format_times(np.array([value]), time_kind, has_time_of_day)[0] if time_kind else format(value, form)

    def reason(row: int, others: str) -> str:
        label, lower, upper, slip = labels[row], result.lower[row], result.upper[row], result.slip[row]
        # Enough digits to tell the interval's ends apart, and no more.
        decimals = int(min(max(1 - np.floor(np.log10((upper - lower) or abs(upper) or 1)), 0), 12))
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
        column_name(dataset.features, at): abs((column[:_ROWS_TO_POLL].to_numpy() < value).mean() - 0.5)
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
