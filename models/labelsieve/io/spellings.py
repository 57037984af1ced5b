"""Spellings that mean the same."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from labelsieve.api.results import Notice
from labelsieve.phrases import listed, quoted


def folded(name: str) -> str:
    """Text without the differences that people do not mean: letter case, spacing and the form of accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def with_case(name: str) -> str:
    """As `folded`, for where letter case is meant."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def respellings(commonest_first: Sequence[str], meaning: Callable[[str], str] = folded) -> dict[str, str]:
    """For each spelling that shares its meaning with a commoner one, that one.

    Letter case is meant where nothing else tells the values apart, or where it follows no habit of typing (AaBb, AABb).
    """
    sets = _by_meaning(commonest_first, meaning)
    if len(sets) == 1 or any(len(one) > 1 and sum(map(_has_odd_case, set(map(with_case, one)))) > 1 for one in sets):
        sets = _by_meaning(commonest_first, with_case)
    return {other: one[0] for one in sets for other in one[1:]}


def merged_notices(merged: Mapping[str, str], place: str) -> list[Notice]:
    pairs = [f"{quoted(other)} as {quoted(usual)}" for other, usual in merged.items()]
    return [Notice("merged_spellings", f"Merged spellings in {place}: {listed(pairs, 4)}.")] if pairs else []


def _by_meaning(spellings: Sequence[str], meaning: Callable[[str], str]) -> list[list[str]]:
    sets = defaultdict(list)
    for spelling in spellings:
        sets[meaning(spelling)].append(spelling)
    return list(sets.values())


def _has_odd_case(name: str) -> bool:
    return any(word not in (word.lower(), word.upper(), word.capitalize(), word.title()) for word in name.split())
