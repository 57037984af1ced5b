"""Free text: checking it, and telling it from a column of categories."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.data.cells import as_column, number_in
from labelsieve.errors import InputError
from labelsieve.limits import Limits

# In these scripts no space marks a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]*[^\PL{UNSPACED}][^\s{UNSPACED}]*"
_TEXTS_TO_POLL, _CHARACTERS_TO_POLL = 200, 200
_WORDS_OF_A_PHRASE, _WORDS_OF_A_SENTENCE = 3, 6
_FEWEST_PHRASES, _MOST_LONG_CATEGORIES = 8, 100


def read_texts(texts: Any, limits: Limits) -> list[str]:
    """A missing text is empty."""
    cells: list[str] = as_column(texts, "texts", "join each row's parts into one text", limits).tolist()
    for row, cell in enumerate(cells):
        if not isinstance(cell, str):
            if (number := number_in(cell)) == number:
                raise InputError(f"texts[{row}] is not text; send a string, or null for none.")
            cells[row] = ""
        elif not cell.isascii():
            cells[row] = cell.encode(errors="replace").decode()  # half of an emoji, where a text was cut short
    check_lengths(cells, limits)
    return cells


def check_lengths(texts: list[str], limits: Limits) -> None:
    if texts:
        longest = int(np.argmax(list(map(len, texts))))
        limits.check(f"texts[{longest}]", characters=len(texts[longest]))


def is_free_text(distinct: pa.Array, rows: int) -> bool:
    """Phrases that seldom repeat, or many different sentences. `rows` counts the cells that have a text."""
    if len(distinct) < _FEWEST_PHRASES:
        return False
    starts = pc.utf8_slice_codeunits(distinct[:: 1 + len(distinct) // _TEXTS_TO_POLL], 0, _CHARACTERS_TO_POLL)
    words = pc.mean(pc.count_substring_regex(starts, _WORD)).as_py()
    if len(distinct) > rows / 2:
        return bool(words >= _WORDS_OF_A_PHRASE)
    return bool(words >= _WORDS_OF_A_SENTENCE and len(distinct) > _MOST_LONG_CATEGORIES)


def joined(columns: Sequence[Sequence[str | None]]) -> list[str]:
    """Several columns of text as one text for each row."""
    return ["\n".join(filter(None, parts)) for parts in zip(*columns, strict=True)]
