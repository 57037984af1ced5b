"""Labels that are sets of tags, checked."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from labelsieve.api.arrays import ROW_TYPES, as_numpy
from labelsieve.api.results import ClassValue
from labelsieve.arrays import Array, Mask
from labelsieve.data.class_labels import ClassLabels, class_in
from labelsieve.errors import InputError
from labelsieve.limits import Limits

_SET_TYPES = (*ROW_TYPES, set, frozenset)


@dataclass(frozen=True)
class TagLabels:
    """`has` is rows by `tags`. A row with no tags is a label; a row of null is none."""

    has: Mask
    tags: list[ClassValue]
    is_missing: Mask


def are_tags(labels: Any, limits: Limits) -> bool:
    """A column of single classes is not, and nor is a matrix of 0 and 1, which is refused as one-hot."""
    if isinstance(labels, list) and labels and isinstance(labels[0], str | int):
        return False
    array = as_numpy(labels, lambda *shape: limits.check_shape("labels", *shape))
    if array is None or array.ndim not in (1, 2) or not len(array):
        return False
    if array.ndim == 1:
        return array.dtype == object and any(issubclass(kind, _SET_TYPES) for kind in set(map(type, array)))
    return array.shape[1] != 1 and not (array.size and all(_is_a_mark(cell) for cell in array.flat))


def read_tag_labels(labels: Any, limits: Limits) -> TagLabels:
    array = as_numpy(labels)
    assert array is not None
    sets = [_tags_in(cell, row) for row, cell in enumerate(array)]
    flat = ClassLabels.of(list(chain.from_iterable(filter(None, sets))))
    tags = flat.distinct()
    limits.check("labels", classes=len(tags))
    limits.check("The table of rows by tags", cells=len(sets) * len(tags))
    has = np.zeros((len(sets), len(tags)), dtype=bool)
    has[np.repeat(np.arange(len(sets)), [len(one or ()) for one in sets]), flat.positions_in(tags)] = True
    return TagLabels(has, tags, np.array([one is None for one in sets]))


def _is_a_mark(cell: object) -> bool:
    return cell is None or (isinstance(cell, int | float | np.number | np.bool_) and cell in (0, 1))


def _tags_in(cell: Array | object, row: int) -> list[ClassValue | None] | None:
    if not isinstance(cell, _SET_TYPES):
        if class_in(cell, "labels", row) is None:
            return None
        raise InputError(f"labels[{row}] is a single value among lists; send a list of tags for every row.")
    tags: list[ClassValue | None] = [tag for one in cell if (tag := class_in(one, "labels", row)) is not None]
    return tags if tags or not len(cell) else None
