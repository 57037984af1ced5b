"""How much input one call may bring. The library bounds only what it cannot handle; a service sets the rest."""

import sys
from dataclasses import dataclass

from labelsieve.errors import TooLargeError


@dataclass(frozen=True, kw_only=True)
class Limits:
    rows: int = sys.maxsize
    columns: int = sys.maxsize
    cells: int = sys.maxsize
    categories: int = sys.maxsize
    images: int = sys.maxsize
    classes: int = 5000
    characters: int = 10_000_000
    pixels: int = 120_000_000
    unpacked_bytes: int = 4 * 2**30

    def check(self, field: str, **counts: int) -> None:
        """`counts` are named as the limits are."""
        for name, count in counts.items():
            if count > (most := getattr(self, name)):
                raise TooLargeError(
                    f"{field} has more than {most:,} {name}; send fewer at a time, or raise the service's --max-{name}."
                )

    def check_shape(self, field: str, rows: int, columns: int = 1) -> None:
        self.check(field, rows=rows, columns=columns, cells=rows * columns)


LIBRARY_LIMITS = Limits()
