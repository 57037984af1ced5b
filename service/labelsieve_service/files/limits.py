"""How large a table file may be. A small file can unpack to far more, so it is checked before it does."""

from labelsieve import limits
from labelsieve.errors import TooLargeError

MAX_CELLS = 100_000_000
# A file also has titles, empty lines, and columns that are not features. What is left is counted exactly later.
_SLACK_FACTOR, _SLACK = 2, 1000


def check_unpacked_size(size: int) -> None:
    if size > (most := limits.in_force().unpacked_bytes):
        raise TooLargeError(f"The file holds more than {most // 2**20:,} MiB; split it into several.")


def check_lines(lines: int) -> None:
    limits.check("The file", rows=(lines - _SLACK) // _SLACK_FACTOR)


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(f"The table has more than {MAX_CELLS:,} cells; split it into several.")
    limits.check("The file", cells=(cells - _SLACK) // _SLACK_FACTOR)
