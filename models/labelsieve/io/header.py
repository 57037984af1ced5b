"""Finding a table's header among titles and notes, or finding that it has none."""

import itertools
import statistics
import unicodedata

from labelsieve.io.numbers import is_number


def folded(name: str) -> str:
    """Text without the differences that people do not mean: letter case, spacing and the form of accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_start(records: list[list[str]], known_column: str) -> tuple[int, bool]:
    """The first record of the table itself, and whether it is a header. A title has fewer cells than the rows."""
    counts = {at: sum(1 for cell in record if cell.strip()) for at, record in enumerate(records)}
    usual = statistics.median_high(counts.values())
    whole = [at for at in counts if len(records[at]) >= usual]
    wide = [at for at in whole if counts[at] > usual / 2 or (counts[at] > 1 and _is_all_numbers(records[at]))]
    before_data = list(itertools.takewhile(lambda at: not _looks_like_data(records[at]), wide))
    naming = [at for at in before_data if folded(known_column) in map(folded, records[at])]
    if naming:
        # A note such as "Label:, price" can stand just above the header.
        is_note = len(naming) > 1 and any(cell.endswith(":") for cell in records[naming[0]])
        return naming[is_note], True
    if not before_data:
        # Columns may be named by numbers, such as wavelengths, as long as the label is not.
        names = [folded(cell) for cell in records[wide[0]] if not is_number(cell)]
        return wide[0], bool(known_column) and folded(known_column) in names
    return next((at for at in before_data if counts[at] >= usual - (usual > 2)), before_data[-1]), True


def _looks_like_data(record: list[str]) -> bool:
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
