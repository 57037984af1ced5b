"""The report: one line for each input row or image, in input order."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import labelsieve
import labelsieve_client

AnyFilter = labelsieve.RegressionFilter | labelsieve_client.RegressionFilter
AnyDetection = labelsieve.Detection | labelsieve_client.Detection

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def numeric_report(names: Mapping[str, Sequence[Any]], labels: Any, result: AnyFilter) -> bytes:
    """`names` is the first column: the rows' numbers, or the images' paths."""
    probability = [None] * len(labels) if result.probability is None else result.probability
    columns = {"lower": result.lower, "upper": result.upper, "noise": result.noise, "probability": probability}
    return _report(names, labels, ~result.keep, result, columns)


def class_report(names: Mapping[str, Sequence[Any]], labels: Any, result: AnyDetection) -> bytes:
    return _report(names, labels, result.flagged, result, {"likelihood": result.likelihood})


def as_csv(columns: Mapping[str, Any]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    cells = (map(_cell, column.tolist() if isinstance(column, np.ndarray) else column) for column in columns.values())
    writer.writerows(zip(*cells, strict=True))
    return text.getvalue().encode(errors="backslashreplace")


def _report(
    names: Mapping[str, Any], labels: Any, flagged: Any, result: AnyFilter | AnyDetection, more: Mapping[str, Any]
) -> bytes:
    reasons = {row.index: row.reason for row in result.skipped}
    first = {"label": labels, "flagged": flagged, "score": result.score, "suggested": result.suggested}
    return as_csv({**names, **first, **more, "skipped": [reasons.get(row) for row in range(len(labels))]})


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    text = str(value)
    # A spreadsheet would run this as a formula. The apostrophe is its own mark for text.
    is_formula = text.startswith(_FORMULA_STARTS) and not text[1:].replace(".", "", 1).isdecimal()
    return f"'{text}" if is_formula else text
