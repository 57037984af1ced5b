"""Finding a table's header among titles and notes, or finding that it has none."""

import itertools
import statistics
import unicodedata

from labelsieve_service.files.grid import Grid
from labelsieve_service.files.numbers import is_number

_RECORDS_TO_SEARCH = 100


def folded(name: str) -> str:
    """Text without the differences that people do not mean: letter case, spacing and the form of accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_start(grid: Grid, filled: list[int], known_column: str) -> tuple[int, bool]:
    """The first record of the table itself, and whether it is a header. A title has fewer cells than the rows."""
    counts = {at: sum(1 for cell in grid.records[at] if cell.strip()) for at in filled[:_RECORDS_TO_SEARCH]}
    usual = statistics.median_high(counts.values())
    wide = [at for at in counts if counts[at] > usual / 2 and len(grid.records[at]) >= usual] or list(counts)
    before_data = list(itertools.takewhile(lambda at: not _looks_like_data(grid.records[at]), wide))
    for at in before_data:
        if folded(known_column) in map(folded, grid.records[at]):
            return at, True
    if not before_data:
        # Columns may be named by numbers, such as wavelengths, as long as the label is not.
        names = [folded(cell) for cell in grid.records[wide[0]] if not is_number(cell)]
        return wide[0], bool(known_column) and folded(known_column) in names
    return next((at for at in before_data if counts[at] >= usual - (usual > 2)), before_data[-1]), True


def _looks_like_data(record: list[str]) -> bool:
    cells = [cell.strip() for cell in record if cell.strip()]
    numbers = [cell for cell in cells if is_number(cell)]
    count_upwards = len(numbers) > 2 and all(map(str.isdecimal, numbers))
    count_upwards = count_upwards and all(int(b) == int(a) + 1 for a, b in itertools.pairwise(numbers))
    return len(numbers) >= len(cells) / 2 and not count_upwards  # 0, 1, 2 and 2019, 2020, 2021 are names
