"""Finding a table's header among titles and notes, or finding that it has none."""

import itertools
import statistics

from labelsieve.io.numbers import is_number
from labelsieve.io.row_profile import RowProfile
from labelsieve.io.spellings import folded

_FEWEST_ROWS_TO_COMPARE = 4


def find_start(records: list[list[str]], known_column: str) -> tuple[int, bool]:
    """The first record of the table itself, and whether it is a header. A title has fewer cells than the rows."""
    counts = {at: sum(1 for cell in record if cell.strip()) for at, record in enumerate(records)}
    usual = statistics.median_high(counts.values())
    whole = [at for at in counts if len(records[at]) >= usual]
    wide = [at for at in whole if counts[at] > usual / 2 or (counts[at] > 1 and _is_all_numbers(records[at]))]
    before_data = list(itertools.takewhile(lambda at: not _is_mostly_numbers(records[at]), wide))
    # A number is a column's position unless the first row has it.
    searched = before_data[:1] if is_number(known_column) else before_data
    if naming := [at for at in searched if known_column and folded(known_column) in map(folded, records[at])]:
        # A note such as "Label:, price" can stand just above the header.
        is_note = len(naming) > 1 and any(cell.endswith(":") for cell in records[naming[0]])
        return naming[is_note], True
    full = (at for at in before_data if counts[at] >= usual - (usual > 2))
    start = next(full, before_data[-1]) if before_data else wide[0]
    return start, _is_header(records[start], records[start + 1 :], known_column)


def _is_header(first: list[str], rest: list[list[str]], known_column: str) -> bool:
    """Columns may be named by numbers, such as wavelengths, and a row may be all words."""
    if known_column and folded(known_column) in [folded(cell) for cell in first if not is_number(cell)]:
        return True
    if len(rest) >= _FEWEST_ROWS_TO_COMPARE:
        likeness = RowProfile(rest).likeness(first)
        if likeness.words_for_figures and not likeness.categories:
            return True
        has_decimals = any(is_number(cell) and not cell.isdecimal() for cell in map(str.strip, first))
        if not likeness.words_for_figures and (likeness.categories > likeness.new_categories or has_decimals):
            return False
    return not _is_mostly_numbers(first)


def _is_mostly_numbers(record: list[str]) -> bool:
    cells = [cell.strip() for cell in record if cell.strip()]
    numbers = [cell for cell in cells if is_number(cell)]
    wholes = [int(cell) for cell in numbers if cell.isdecimal()]
    are_names = len(wholes) == len(numbers) > 2 and (
        wholes == list(range(len(wholes)))  # as pandas numbers its columns
        or (wholes == sorted(set(wholes)) and wholes[0] >= 1900 and wholes[-1] <= 2100)  # years
    )
    return len(numbers) >= len(cells) / 2 and not are_names


def _is_all_numbers(record: list[str]) -> bool:
    return all(is_number(cell.strip()) for cell in record if cell.strip())
