"""A column of cells as class labels."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from labelsieve.api.results import Notice
from labelsieve.io.numbers import is_missing
from labelsieve.io.spellings import folded, merged_notices, respellings, with_case
from labelsieve.phrases import listed, quoted

# Missing among numbers, but ordinary as the name of a class.
_NAMES_OF_CLASSES = {"none", "-"}
_WHOLE_WITH_DECIMALS = re.compile(r"(-?\d+)[.,]0+")
_TRUTHS = {"true": "1", "1": "1", "false": "0", "0": "0"}
_LONGEST_SYMBOL, _LONGEST_CODE = 2, 5


@dataclass(frozen=True)
class ClassNames:
    names: list[str | None]
    assumed: list[Notice]


def class_names(cells: pa.ChunkedArray, *, is_exact: bool = False, is_typed: bool = False) -> ClassNames:
    """Cat and cat, or 1 and 1.0, are one class, which goes by its commonest spelling. Bb and BB are two.

    Typed text is never a number or a word for a gap.
    """
    coded = cells.combine_chunks().dictionary_encode()
    distinct, codes = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    commonest_first = [distinct[code] for code in np.argsort(-np.bincount(codes), kind="stable") if distinct[code]]
    is_literal = is_exact or is_typed
    gaps = [] if is_literal else _words_for_gaps(commonest_first)
    names = {cell: cell if is_literal else _without_decimals(cell) for cell in commonest_first if cell not in gaps}
    spellings = list(dict.fromkeys(names.values()))
    are_truths = all(name.lower() in _TRUTHS for name in spellings)
    merged = {} if is_exact else respellings(spellings, _truth if are_truths else _meaning)
    names = {cell: merged.get(name, name) for cell, name in names.items()}

    assumed = merged_notices(merged, "the classes (--exact-names keeps them apart)")
    if gaps:
        words = listed(list(map(quoted, gaps)))
        assumed.append(Notice("missing_words", f"Read {words} as no label; --exact-names takes it for a class."))
    if not is_literal and (kept := [cell for cell in names if cell.lower() == "na"]):
        assumed.append(Notice("missing_words", f"Read {kept[0]!r} as a class; --missing {kept[0]} skips those rows."))
    return ClassNames(list(np.array(list(map(names.get, distinct)), dtype=object)[codes]), assumed)


def _truth(name: str) -> str:
    return _TRUTHS[name.lower()]


def _meaning(name: str) -> str:
    return folded(name) if len(name) > _LONGEST_SYMBOL else with_case(name)


def _without_decimals(cell: str) -> str:
    whole = _WHOLE_WITH_DECIMALS.fullmatch(cell)
    return whole[1] if whole else cell


def _words_for_gaps(cells: list[str]) -> list[str]:
    others = [cell for cell in cells if not is_missing(cell)]
    gaps = (cell for cell in cells if is_missing(cell) and cell.lower() not in _NAMES_OF_CLASSES)
    return [cell for cell in gaps if not (cell.lower() == "na" and _is_among_codes(cell, others))]


def _is_among_codes(cell: str, others: list[str]) -> bool:
    """As NA is beside EU and APAC, or Na beside K and Ca."""
    same_case = str.upper if cell.isupper() else str.lower if cell.islower() else str.title
    are_codes = all(one.isalpha() and len(one) <= _LONGEST_CODE and one == same_case(one) for one in others)
    return are_codes and any(len(one) == len(cell) and one.lower() not in ("no", "ok") for one in others)
