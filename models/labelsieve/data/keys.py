"""Fields that say which rows belong together: groups, items and sources."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from labelsieve.api.arrays import exact_cells
from labelsieve.api.results import ClassValue
from labelsieve.arrays import Indexes, Mask
from labelsieve.data.cells import as_column, check_length
from labelsieve.errors import InputError
from labelsieve.limits import Limits

_LARGEST_EXACT_INTEGER = 2**53


@dataclass(frozen=True)
class Keys:
    """Each row's position in `names`, which are in the order in which they first appear. None is for no value."""

    codes: Indexes
    names: list[ClassValue | None]

    def take(self, rows: Mask) -> "Keys":
        used, firsts, codes = np.unique(self.codes[rows], return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        return Keys(np.argsort(order)[codes], [self.names[code] for code in used[order]])

    def members(self) -> list[tuple[ClassValue | None, Indexes]]:
        """Each name with its rows."""
        ends = np.cumsum(np.bincount(self.codes, minlength=len(self.names)))
        return list(zip(self.names, np.split(np.argsort(self.codes, kind="stable"), ends), strict=False))

    @property
    def first_rows(self) -> Indexes:
        return np.unique(self.codes, return_index=True)[1]


def read_keys(values: Any, field: str, rows: int, limits: Limits, *, are_gaps_one: bool = False) -> Keys | None:
    """A row with no value stands alone, unless `are_gaps_one`."""
    if values is None:
        return None
    column = as_column(exact_cells(values), field, "send one name or number for each row", limits)
    check_length(field, len(column), rows)
    if column.dtype.kind in "iu":
        coded = pa.array(column).dictionary_encode()
        return Keys(coded.indices.to_numpy().astype(np.intp), list(map(_as_name, coded.dictionary.to_pylist())))
    numbered: dict[object, int] = {}
    codes = np.empty(rows, dtype=np.intp)
    for row, key in enumerate(column.tolist()):
        if isinstance(key, list | dict | set):
            raise InputError(f"{field}[{row}] is neither text nor a number; send one name or number a row.")
        if key is None or key == "" or key != key:
            key = (None if are_gaps_one else row,)
        codes[row] = numbered.setdefault(key, len(numbered))
    return Keys(codes, list(map(_as_name, numbered)))


def _as_name(key: object) -> ClassValue | None:
    """In a form that is the same after JSON and protobuf."""
    if isinstance(key, tuple):
        return None
    if isinstance(key, float | np.integer) and float(key).is_integer():
        key = int(key)
    return key if isinstance(key, int) and abs(key) < _LARGEST_EXACT_INTEGER else str(key)
