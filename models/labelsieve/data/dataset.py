"""A request's data, checked: its labels, its typed columns, and the rows that cannot be judged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
import pyarrow as pa

from labelsieve.api.arrays import exact_cells
from labelsieve.api.requests import Request
from labelsieve.api.results import Embeddings, Result, Skipped
from labelsieve.arrays import Array, Indexes, Mask, spread
from labelsieve.data.cells import as_array, as_column, as_numbers, check_length
from labelsieve.data.columns import embedding_column
from labelsieve.data.features import read_features
from labelsieve.data.images import ImageSource, read_image_list
from labelsieve.data.options import only_one
from labelsieve.errors import InputError
from labelsieve.limits import Limits

MISSING_LABEL = "The label is missing."
_FILL_BY_DTYPE = {"b": False, "f": np.nan, "O": None}


class AnyLabels(Protocol):
    @property
    def is_missing(self) -> Mask: ...


Labels = TypeVar("Labels", bound=AnyLabels)


@dataclass(frozen=True, kw_only=True)
class Dataset(Generic[Labels]):
    """Every field has all of the request's rows. A task takes the `judged` ones, and `spread`s its answers back."""

    rows: int
    labels: Labels
    skipped: list[Skipped]
    features: pa.Table | None = None
    images: list[ImageSource] | None = None
    embeddings: Embeddings | None = None
    groups: Indexes | None = None

    @cached_property
    def judged(self) -> Mask:
        judged = np.ones(self.rows, dtype=bool)
        judged[[row.index for row in self.skipped]] = False
        return judged

    @property
    def judged_groups(self) -> Indexes | None:
        return None if self.groups is None else self.groups[self.judged]

    def skipping(self, rows: Iterable[Skipped]) -> Self:
        """A row that is skipped already keeps its first reason."""
        by_index = {row.index: row for row in (*rows, *self.skipped)}
        return replace(self, skipped=[by_index[index] for index in sorted(by_index)])

    def with_embeddings(self, embeddings: Embeddings, limits: Limits) -> Self:
        """They take the images' place, and are an embedding whatever their width."""
        vectors = as_numbers(as_array(embeddings.values, "embeddings", limits), "embeddings")
        check_length("embeddings", len(vectors), self.rows)
        if vectors.ndim != 2 or not vectors.size or any(not 0 <= row.index < self.rows for row in embeddings.skipped):
            raise InputError("embeddings does not fit the labels; send what embed_images gave for their images.")
        features = pa.table({"image": embedding_column(vectors)})
        return replace(self, features=features, images=None, embeddings=embeddings).skipping(embeddings.skipped)

    def spread(self, values: Array) -> Array:
        return spread(values, self.judged, _FILL_BY_DTYPE[values.dtype.kind])


def read_dataset(request: Request[Result], labels: Labels, evidence: Sequence[str], limits: Limits) -> Dataset[Labels]:
    """`evidence` names the request's fields by which the labels can be judged."""
    is_missing = labels.is_missing
    if not (rows := len(is_missing)):
        raise InputError("labels has 0 rows; at least 1 is needed, and more to learn from features.")
    only_one(images=request.images, embeddings=request.embeddings)
    given = {name: getattr(request, name) for name in evidence}
    source = only_one(**given | {"images": request.embeddings or request.images})
    if source is None:
        choices = f"{', '.join(evidence[:-1])} or {evidence[-1]}"
        raise InputError(f"There is nothing to judge the labels by; send {choices}.")
    if request.model is not None and source != "images":
        raise InputError(f"model is set beside {source}, which needs none; leave it out, or send images.")

    images = None if request.images is None else read_image_list(request.images, limits)
    if images is not None:
        check_length("images", len(images), rows)
    dataset = Dataset(
        rows=rows,
        labels=labels,
        skipped=[Skipped(row, MISSING_LABEL) for row in np.flatnonzero(is_missing).tolist()],
        features=None if request.features is None else read_features(request.features, rows, limits),
        images=images,
        groups=None if request.groups is None else read_groups(request.groups, rows, limits),
    )
    return dataset if request.embeddings is None else dataset.with_embeddings(request.embeddings, limits)


def read_groups(groups: Any, rows: int, limits: Limits) -> Indexes:
    """A number for each row's group. A row with no group forms its own."""
    column = as_column(exact_cells(groups), "groups", "send one group name or number for each row", limits)
    check_length("groups", len(column), rows)
    numbered: dict[object, int] = {}
    codes = np.empty(rows, dtype=np.intp)
    for row, group in enumerate(column.tolist()):
        if isinstance(group, list | dict | set):
            raise InputError(f"groups[{row}] is neither text nor a number; send one group name or number a row.")
        is_missing = group is None or group == "" or group != group
        codes[row] = numbered.setdefault(object() if is_missing else group, len(numbered))
    return codes


def read_marks(marks: Any, field: str, rows: int, limits: Limits) -> Mask:
    """A boolean for each row. Without any, no row is marked."""
    if marks is None:
        return np.zeros(rows, dtype=bool)
    numbers = as_numbers(as_column(marks, field, "send true or false for each row", limits), field)
    check_length(field, len(numbers), rows)
    if (is_other := ~np.isin(numbers, (0, 1))).any():
        raise InputError(f"{field}[{is_other.argmax()}] is neither true nor false; send one of them for each row.")
    return np.asarray(numbers == 1)
