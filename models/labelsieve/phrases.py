"""Parts of messages about a user's data."""

from collections.abc import Sequence

_LONGEST_QUOTATION = 40


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= _LONGEST_QUOTATION else f"{cell[:_LONGEST_QUOTATION]}…")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
