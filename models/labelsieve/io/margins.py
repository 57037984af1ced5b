"""Rows that are not data: units or further headers above it, and footnotes or named figures below it."""

import re

import numpy as np

from labelsieve.arrays import Mask
from labelsieve.io.grid import Grid, as_text
from labelsieve.io.row_profile import RowProfile

TOTAL_WORDS = (
    "totals?|totaal|totale|totalt|sum|summe|summa|suma|somme|gesamt|razem|celkem|итого|всего|合计|总计|合計|합계"
)
_SUMMARY = re.compile(
    rf"(?:grand |sub-?)?(?:{TOTAL_WORDS}|average|avg|mean|median|min|max|minimum|maximum|count|std|mittelwert)[.: ]*",
    re.IGNORECASE,
)
_MOST_AT_AN_END, _ROWS_TO_COMPARE, _FEWEST_TO_COMPARE, _COLUMNS_AT_A_SIDE = 12, 20, 4, 12


def margins_of(grid: Grid) -> Mask:
    rows, width = len(grid.lines), len(grid.columns)
    is_margin = np.zeros(rows, dtype=bool)
    depth = min(_MOST_AT_AN_END, (rows - _FEWEST_TO_COMPARE) // 2)
    if depth < 1 or grid.is_typed:
        return is_margin
    inner = np.unique(np.linspace(depth, rows - depth - 1, 2 * _ROWS_TO_COMPARE).astype(np.intp))
    ends = np.arange(depth), rows - 1 - np.arange(depth)
    columns = [at for at in range(width) if min(at, width - 1 - at) < _COLUMNS_AT_A_SIDE]
    sampled = np.r_[inner, *ends].tolist()
    by_column = ([as_text(grid.columns[at][row].as_py()) for row in sampled] for at in columns)
    cells = dict(zip(sampled, zip(*by_column, strict=True), strict=True))
    profile = RowProfile([cells[row] for row in inner])
    for end in ends:
        for row in end:
            if not (_is_note(cells[row], profile) or (row >= depth and _is_summary(cells[row], profile))):
                break
            is_margin[row] = True
    return is_margin


def _is_note(cells: tuple[str, ...], profile: RowProfile) -> bool:
    likeness = profile.likeness(cells)
    is_alone = sum(map(bool, cells)) == 1 and (likeness.unlike > 0 or len(cells) > 2)
    return not likeness.like and (likeness.unlike > 1 or likeness.words_for_figures > 0 or is_alone)


def _is_summary(cells: tuple[str, ...], profile: RowProfile) -> bool:
    likeness = profile.likeness(cells)
    return bool(_SUMMARY.fullmatch(next(filter(None, cells), ""))) and likeness.figures > 0 and not likeness.categories
