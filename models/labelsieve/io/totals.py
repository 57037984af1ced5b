"""Rows that add up other rows."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.arrays import Floats, Mask
from labelsieve.io.margins import TOTAL_WORDS

_TOLERANCE = 1e-3
_FEWEST_ROWS_WITHOUT_A_NAME = 10


def named_as_totals(texts: Sequence[pa.ChunkedArray], rows: int) -> Mask:
    is_named = np.zeros(rows, dtype=bool)
    for column in texts:
        coded = column.dictionary_encode().combine_chunks()
        has_word = pc.match_substring_regex(coded.dictionary, rf"(?i)(^|\PL|sub)({TOTAL_WORDS})($|\PL)")
        if pc.any(has_word).as_py():
            is_named |= has_word.take(coded.indices).fill_null(False).to_numpy(zero_copy_only=False)
    return is_named


def totals_in(columns: Sequence[Floats], is_named: Mask) -> Mask:
    """A named row is a total if it adds up the rows since the last such, or all of them. So is any row at an end.

    It must do so in half of the columns that it has a number in.
    """
    rows = len(is_named)
    ends = [0, rows - 1] if rows >= _FEWEST_ROWS_WITHOUT_A_NAME else []
    candidates = np.union1d(np.flatnonzero(is_named), np.array(ends, dtype=np.intp))
    votes = np.zeros(len(candidates))
    for column in columns if len(candidates) else ():
        own, plain = column[candidates], np.where(is_named | ~np.isfinite(column), 0, column)
        is_term = plain != 0
        with np.errstate(over="ignore", invalid="ignore"):
            adds_up = _is_sum(own, plain.sum() - plain[candidates], is_term.sum() - is_term[candidates])
            if is_named.any():
                sums, terms = (np.diff(np.cumsum(one)[is_named], prepend=0) for one in (plain, is_term))
                adds_up[is_named[candidates]] |= _is_sum(column[is_named], sums, terms)
        votes += np.where(np.isnan(own), 0, np.where(adds_up, 1, -0.99))
    is_total = np.zeros(rows, dtype=bool)
    is_total[candidates[votes > 0]] = True
    return is_total


def _is_sum(values: Floats, sums: Floats, terms: Floats) -> Mask:
    return np.asarray((terms > 1) & (np.abs(values - sums) < _TOLERANCE * np.abs(sums)))
