"""A column of cells as class labels."""

import re
from collections import Counter

from labelsieve_service.files.header import folded
from labelsieve_service.files.numbers import is_missing

# Missing among numbers, but ordinary as the name of a class.
_NAMES_OF_CLASSES = {"none", "-"}
_WHOLE_WITH_DECIMALS = re.compile(r"(-?\d+)[.,]0+")


def class_names(cells: list[str]) -> list[str | None]:
    """Cat and cat, or 1 and 1.0, are one class, which goes by its commonest spelling. Bb and BB are two."""
    spellings: dict[str, str] = {}
    names: dict[str, str | None] = {}
    for cell, _ in Counter(cells).most_common():
        whole = _WHOLE_WITH_DECIMALS.fullmatch(cell)
        name = whole[1] if whole else cell
        is_gap = is_missing(cell) and cell.lower() not in _NAMES_OF_CLASSES
        names[cell] = None if is_gap else spellings.setdefault(folded(name) if len(name) > 2 else name, name)
    return [names[cell] for cell in cells]
