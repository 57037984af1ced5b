"""How large a table file may be. A small file can unpack to far more, so both are checked before it does."""

from labelsieve.errors import InputError

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_CELLS = 100_000_000


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"The file holds more than {MAX_UNPACKED_BYTES // 2**30} GiB; split it into several.")


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"The table has more than {MAX_CELLS:,} cells; split it into several.")
