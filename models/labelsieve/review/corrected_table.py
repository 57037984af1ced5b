"""A table's own file again, with the decided labels written as the others in their column are."""

import json
import re
from collections.abc import Callable
from datetime import datetime, timedelta

import numpy as np

from labelsieve.errors import InputError
from labelsieve.io.csv_writer import as_csv
from labelsieve.io.dates import spelled_like
from labelsieve.io.grid import Edit
from labelsieve.io.labelled_table import LabelledTable
from labelsieve.io.numbers import is_number
from labelsieve.io.tag_sets import LIST
from labelsieve.phrases import listed, quoted
from labelsieve.review.corrections import Label, LabelKind
from labelsieve.review.labels import number_of
from labelsieve.review.opening import Review

_ORNAMENTED = re.compile(r"([$€£¥₹]\s*)?.*?(\s*[$€£¥₹%])?")
_EXAMPLES = 2000

# From a label and the cell that it replaces, the edit's text and value.
_Speller = Callable[[Label, str], tuple[str, str | float | datetime | timedelta | list[str]]]


def corrected_table(review: Review, *, values_alone: bool) -> bytes:
    """`values_alone` gives CSV, for a file that cannot be written again."""
    assert review.items.source.table
    file = review.items.source.table.file
    edits, dropped = _edits_of(review)
    keep = ~np.isin(file.whole.lines, dropped)
    if not values_alone:
        if file.whole.rewrite is None:
            raise InputError("Only an .xlsx workbook can be written again with nothing lost; write a .csv file.")
        return file.whole.rewrite(keep, edits)
    if file.whole.left_out:
        raise InputError(f"As CSV the table would lose {listed(file.whole.left_out, 4)}; keep its own format.")
    columns = [np.array(texts.to_pylist(), dtype=object) for texts in file.whole.texts(range(len(file.whole.names)))]
    for edit in edits:
        columns[edit.column][np.searchsorted(file.whole.lines, edit.line)] = edit.text
    return as_csv([(name, cells[keep]) for name, cells in zip(file.whole.names, columns, strict=True)])


def _edits_of(review: Review) -> tuple[list[Edit], list[int]]:
    """Also the lines to drop. Where a row holds several votes, dropping one empties its cell."""
    table = review.items.source.table
    assert table
    file, texts = table.file, table.file.texts(table.label_column)
    spell, edits, dropped = _speller_for(table, review.items.kind), [], []
    for row, label in review.changes.items():
        line = int(file.grid.lines[row])
        column = table.label_column if file.label_columns is None else int(file.label_columns[row])
        if label is None and file.label_columns is None:
            dropped.append(line)
        else:
            text, value = ("", None) if label is None or label == "" else spell(label, texts[row].as_py())
            edits.append(Edit(line, column, file.whole.names[column], text, value))
    return edits, dropped


def _speller_for(table: LabelledTable, kind: LabelKind) -> _Speller:
    cells = table.file.texts(table.label_column).unique()
    examples = [cell for cell in cells.take(np.arange(0, len(cells), 1 + len(cells) // _EXAMPLES)).to_pylist() if cell]
    if kind == "classes":
        return lambda label, old: (str(label), str(label))
    if kind == "tags":
        return lambda label, old: (_as_tags(list(label), examples, table.tag_separator), list(label))
    as_date = spelled_like([cell for cell in examples if re.search(r"\d", cell)] or [""])

    def spell(label: Label, old: str) -> tuple[str, float | datetime | timedelta]:
        if not np.isfinite(number := number_of(label, kind)):
            raise InputError(f"The label {quoted(str(label))} does not fit a column of {kind}; decide on it again.")
        if kind == "durations":
            return str(label), timedelta(seconds=number)
        if kind == "dates":
            return as_date(moment := datetime.fromisoformat(str(label))), moment
        text = np.format_float_positional(number, trim="-") if 1e-9 < abs(number) < 1e18 else str(label)
        text = text.replace(".", ",") if table.parsed_labels.has_decimal_commas else text
        ornaments = _ORNAMENTED.fullmatch(old) if is_number(old) else None
        return text.join(ornaments.groups("")) if ornaments else text, number

    return spell


def _as_tags(tags: list[str], examples: list[str], separator: str | None) -> str:
    if separator is not None and not any(map(LIST.match, examples)):
        return (f"{separator} " if any(f"{separator} " in cell for cell in examples) else separator).join(tags)
    if any(cell.startswith("['") for cell in examples):
        return repr(tags)
    are_numbers = all(map(str.isdecimal, tags)) and not any('"' in cell for cell in examples)
    return json.dumps(list(map(int, tags)) if are_numbers else tags, ensure_ascii=False)
