"""Changing one cell in a row of delimited text, and leaving the others as they are written."""

import re


def cells_of(record: str, separator: str, quotes: str) -> list[str]:
    """With their quotes and padding, so that joining them gives the record again."""
    mark = re.escape(separator)
    quoted = [rf" *{one}(?:[^{one}]|{one}{one})*{one} *(?={mark}|\Z)" for one in quotes]
    cell, cells, start = re.compile("|".join([*quoted, rf" *[^{mark}]*"])), list[str](), 0
    while start <= len(record) and (match := cell.match(record, start)):
        cells.append(match[0])
        start = match.end() + 1
    return cells


def with_cell(record: str, column: int, text: str, separator: str, quote: str) -> str:
    cells = cells_of(record, separator, quote)
    cells += [""] * (column + 1 - len(cells))
    old = cells[column].lstrip(" ")
    needs_quotes = any(one in text for one in (separator, '"', "\r", "\n")) or (separator == " " and not text)
    if quote and (needs_quotes or old.startswith(quote)):
        text = quote + text.replace(quote, 2 * quote) + quote
    cells[column] = cells[column].removesuffix(old) + text
    return separator.join(cells)
