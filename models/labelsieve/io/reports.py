"""The files that findings are written to."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from labelsieve.api.results import Detection, RegressionFilter
from labelsieve.api.tables import numbered, report_columns
from labelsieve.arrays import spread
from labelsieve.data.keys import read_keys
from labelsieve.errors import InputError
from labelsieve.io.csv_writer import as_csv
from labelsieve.io.findings import Flagging
from labelsieve.io.grid import CsvStyle
from labelsieve.io.images.image_set import ImageSet
from labelsieve.io.labelled_table import LabelledTable
from labelsieve.limits import LIBRARY_LIMITS
from labelsieve.phrases import listed

NO_ITEMS = "A consensus needs several labels for an item; give --item, or --label for each annotator."
_IN_THE_LABELS_UNITS = ("suggested", "lower", "upper")


def report(findings: Flagging) -> bytes:
    """One line for each input row or image, in input order."""
    columns, rows = report_columns(findings.result), len(findings.names)
    columns |= {name: findings.as_cells(columns[name]) for name in _IN_THE_LABELS_UNITS if name in columns}
    explained = {"reason": columns.pop("reason"), "similar": columns.pop("similar")}
    for row in findings.explanations:
        explained["similar"][row] = findings.similar_to(row)
    columns |= findings.places | ({"leak": numbered(findings.leaks, rows)} if "split" in findings.places else {})
    first = {findings.named_by: findings.names, "label": findings.as_cells(findings.labels)}
    return as_csv(list((first | columns | explained).items()))


def consensus(findings: Flagging) -> bytes:
    """A line for each item. Those that most need another opinion come first."""
    result, items = findings.result, findings.table and findings.table.keys("item")
    if not items:
        raise InputError(NO_ITEMS)
    rows, names = np.flatnonzero(~np.isnan(result.score)), read_keys(items, "items", len(items), LIBRARY_LIMITS)
    assert names is not None
    votes = names.take(~np.isnan(result.score))
    firsts = rows[votes.first_rows]
    columns: dict[str, Any] = {
        "item": np.array(items, dtype=object)[firsts],
        "consensus": findings.as_cells(result.suggested[firsts]),
    }
    if isinstance(result, Detection):
        columns["likelihood"], doubt = result.likelihood[firsts], 1 - result.likelihood[firsts]
    else:
        columns |= {end: findings.as_cells(getattr(result, end)[firsts]) for end in ("lower", "upper")}
        doubt = (result.upper - result.lower)[firsts]
    columns["votes"] = np.bincount(votes.codes)
    columns["doubtful"] = np.bincount(votes.codes, result.doubtful[rows]).astype(int)
    order = np.lexsort((-columns["doubtful"], -doubt))
    return as_csv([(name, values[order]) for name, values in columns.items()])


def check_has_a_label_a_row(table: LabelledTable) -> None:
    if table.file.row_numbers is not None:
        raise InputError(
            "A row with several labels has right ones too, and no one verdict; use --consensus or --report."
        )


def check_can_be_kept(table: LabelledTable) -> None:
    check_has_a_label_a_row(table)
    if table.file.grid.rewrite is None:
        raise InputError(
            "Only an .xlsx workbook can be written again with nothing lost; give --output the ending .csv for the "
            "values alone, or use --suggestions."
        )


def kept(findings: Flagging) -> bytes:
    """The input again, less its flagged rows."""
    assert findings.table is not None
    check_can_be_kept(findings.table)
    return findings.table.file.grid.only(~findings.result.flagged)


def kept_values(findings: Flagging) -> bytes:
    """As `kept`, but the cells' values alone, as CSV."""
    assert findings.table is not None
    is_kept = ~spread(findings.result.flagged, findings.table.file.is_data, False)
    return as_csv([(name, texts.filter(is_kept)) for name, texts in _all_texts(findings.table)])


def corrected_annotations(findings: Flagging) -> dict[Path, bytes]:
    """A flagged box gets its suggested class. Dropped, it would teach a detector that nothing is there."""
    assert isinstance(findings.images, ImageSet) and findings.images.corrected
    flagged = np.flatnonzero(findings.result.flagged).tolist()
    return findings.images.corrected({row: str(findings.result.suggested[row]) for row in flagged})


def suggestions(findings: Flagging) -> bytes:
    """Every row as CSV in the input's style, with a suggestion beside each flagged label."""
    table, result = findings.table, findings.result
    assert table is not None
    columns: list[tuple[str, Any]] = list(_all_texts(table))
    shown, style = np.full(len(result.flagged), None), table.file.grid.style or CsvStyle()
    shown[result.flagged] = findings.as_cells(result.suggested[result.flagged])
    if isinstance(result, RegressionFilter) and not findings.time_kind:
        shown[result.flagged] = list(map(_rounded, shown[result.flagged], result.slip[result.flagged]))
        style = replace(style, has_decimal_commas=table.parsed_labels.has_decimal_commas)
    added = {
        "suggested": spread(shown, table.file.is_data, None),
        "flagged": spread(result.flagged, table.file.is_data, False),
    }
    after = table.label_column + 1
    columns[after:after] = [(f"{table.label_name}_{name}", values) for name, values in added.items()]
    return as_csv(columns, replace(style, separator=style.separator.replace(" ", ",")))


WRITERS: dict[str, Callable[[Flagging], bytes]] = {
    writer.__name__: writer for writer in (report, kept, suggestions, consensus)
}


def _all_texts(table: LabelledTable) -> list[tuple[str, pa.ChunkedArray]]:
    """With the rows that are not data."""
    check_has_a_label_a_row(table)
    grid = table.file.whole
    if grid.left_out:
        raise InputError(f"As CSV the table would lose {listed(grid.left_out, 4)}; use --output or --report.")
    return list(zip(grid.names, grid.texts(range(len(grid.names))), strict=True))


def _rounded(suggested: float, slip: str | None) -> float:
    """A forecast has six digits, but never fewer than its whole part has. A restored label has all of its own."""
    if slip not in (None, "default"):
        return float(f"{suggested:.15g}")
    return float(f"{suggested:.6g}") if abs(suggested) < 1e5 else float(np.round(suggested))
