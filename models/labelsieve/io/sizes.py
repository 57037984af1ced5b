"""How large a table file may be. A small file can unpack to far more, so it is checked before it does."""

from labelsieve.errors import TooLargeError
from labelsieve.limits import Limits

MAX_CELLS = 250_000_000
# A file also has titles, empty lines, and columns that are not features. What is left is counted exactly later.
_SLACK_FACTOR, _SLACK = 2, 1000


def check_unpacked_size(size: int, limits: Limits) -> None:
    if size > limits.unpacked_bytes:
        raise TooLargeError(f"The file holds more than {limits.unpacked_bytes // 2**20:,} MiB; split it into several.")


def check_size(lines: int, cells: int, limits: Limits) -> None:
    limits.check("The file", rows=(lines - _SLACK) // _SLACK_FACTOR)
    if cells > MAX_CELLS:
        raise TooLargeError(f"The table has more than {MAX_CELLS:,} cells; split it into several.")
    limits.check("The file", cells=(cells - _SLACK) // _SLACK_FACTOR)
