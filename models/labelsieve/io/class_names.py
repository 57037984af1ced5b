"""A column of cells as class labels."""

import re

import numpy as np
import pyarrow as pa

from labelsieve.io.header import folded
from labelsieve.io.numbers import is_missing

# Missing among numbers, but ordinary as the name of a class.
_NAMES_OF_CLASSES = {"none", "-"}
_WHOLE_WITH_DECIMALS = re.compile(r"(-?\d+)[.,]0+")


def class_names(cells: pa.ChunkedArray) -> list[str | None]:
    """Cat and cat, or 1 and 1.0, are one class, which goes by its commonest spelling. Bb and BB are two."""
    coded = cells.combine_chunks().dictionary_encode()
    distinct, codes = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    spellings: dict[str, str] = {}
    names = np.full(len(distinct), None)
    for code in np.argsort(-np.bincount(codes), kind="stable"):
        cell = distinct[code]
        whole = _WHOLE_WITH_DECIMALS.fullmatch(cell)
        name = whole[1] if whole else cell
        is_gap = is_missing(cell) and cell.lower() not in _NAMES_OF_CLASSES
        names[code] = None if is_gap else spellings.setdefault(folded(name) if len(name) > 2 else name, name)
    return list(names[codes])
