"""A request's data, checked: its labels, its typed columns, and the rows that cannot be judged."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
import pyarrow as pa

from labelsieve.api.requests import Request
from labelsieve.api.results import Embeddings, Result, Skipped
from labelsieve.api.tables import index_mismatch
from labelsieve.arrays import Array, Indexes, Mask, spread
from labelsieve.data.cells import as_array, as_column, as_numbers, check_length
from labelsieve.data.columns import Kind, kind_of
from labelsieve.data.features import read_features
from labelsieve.data.images import ImageSource, read_image_list
from labelsieve.data.keys import Keys, read_keys
from labelsieve.data.options import only_one
from labelsieve.data.texts import check_lengths, joined, read_texts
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
    # The request's own texts, and the free text among its features. An encoder reads the first where there are both.
    texts: list[str] | None = None
    encoder_texts: list[str] | None = None
    text_embeddings: Embeddings | None = None
    groups: Keys | None = None
    items: Keys | None = None
    sources: Keys | None = None
    reference: Mask | None = None

    @cached_property
    def judged(self) -> Mask:
        judged = np.ones(self.rows, dtype=bool)
        judged[[row.index for row in self.skipped]] = False
        return judged

    @property
    def has_features(self) -> bool:
        return any(one is not None for one in (self.features, self.texts, self.embeddings))

    @cached_property
    def distinct_rows(self) -> Indexes:
        """Those that are learnt from: the judged rows or, with items, the first of each."""
        rows = np.flatnonzero(self.judged)
        return rows if self.judged_items is None else rows[self.judged_items.first_rows]

    @property
    def distinct_groups(self) -> Indexes | None:
        return None if self.groups is None else self.groups.codes[self.distinct_rows]

    @cached_property
    def is_new(self) -> Mask:
        """For each judged row, whether it may be flagged."""
        return np.ones(self.judged.sum(), dtype=bool) if self.reference is None else ~self.reference[self.judged]

    @property
    def has_reference(self) -> bool:
        """Whether there are rows to learn from once, and new ones to judge by them."""
        return self.items is None and self.has_features and 0 < self.is_new.sum() < len(self.is_new)

    @cached_property
    def judged_items(self) -> Keys | None:
        return self.items and self.items.take(self.judged)

    @cached_property
    def judged_sources(self) -> Keys | None:
        return self.sources and self.sources.take(self.judged)

    def skipping(self, rows: Iterable[Skipped]) -> Self:
        """A row that is skipped already keeps its first reason."""
        by_index = {row.index: row for row in (*rows, *self.skipped)}
        return replace(self, skipped=[by_index[index] for index in sorted(by_index)])

    def with_embeddings(self, embeddings: Embeddings, limits: Limits) -> Self:
        """They take the images' place."""
        embeddings = _checked(embeddings, "embeddings", self.rows, limits)
        return replace(self, images=None, embeddings=embeddings).skipping(embeddings.skipped)

    def spread(self, values: Array) -> Array:
        return spread(values, self.judged, _FILL_BY_DTYPE[values.dtype.kind])


def read_dataset(
    request: Request[Result], labels: Labels, own_predictions: str | None, limits: Limits
) -> Dataset[Labels]:
    """`own_predictions` names the request's field that can take the place of features, texts and images."""
    is_missing = labels.is_missing
    if not (rows := len(is_missing)):
        raise InputError("labels has 0 rows; at least 1 is needed, and more to learn from features.")
    _check_evidence(request, own_predictions)
    if mismatch := index_mismatch(request):
        raise InputError(mismatch)
    images = None if request.images is None else read_image_list(request.images, limits)
    own_texts = None if request.texts is None else read_texts(request.texts, limits)
    for name, values in (("images", images), ("texts", own_texts)):
        if values is not None:
            check_length(name, len(values), rows)
    features = None if request.features is None else read_features(request.features, rows, limits)
    features, texts = _with_texts_apart(features, own_texts, limits)

    dataset = Dataset(
        rows=rows,
        labels=labels,
        skipped=[Skipped(row, MISSING_LABEL) for row in np.flatnonzero(is_missing).tolist()],
        features=features,
        images=images,
        texts=texts,
        encoder_texts=own_texts or texts,
        text_embeddings=request.text_embeddings and _checked(request.text_embeddings, "text_embeddings", rows, limits),
        groups=read_keys(request.groups, "groups", rows, limits),
        items=read_keys(request.items, "items", rows, limits),
        sources=read_keys(request.sources, "sources", rows, limits, are_gaps_one=True),
        reference=marks if (marks := read_marks(request.reference, "reference", rows, limits)).any() else None,
    )
    if texts and all(one is None for one in (features, images, request.embeddings, request.items)):
        dataset = dataset.skipping(
            Skipped(row, "The text is empty.") for row, one in enumerate(texts) if not one.strip()
        )
    return dataset if request.embeddings is None else dataset.with_embeddings(request.embeddings, limits)


def _check_evidence(request: Request[Result], own_predictions: str | None) -> None:
    only_one(images=request.images, embeddings=request.embeddings)
    learnt = {"images": request.embeddings or request.images, "features": request.features, "texts": request.texts}
    own = {own_predictions: getattr(request, own_predictions)} if own_predictions else {}
    given = [only_one(**{name: value}, **own) for name, value in learnt.items()]
    if not any(given) and request.items is None:
        raise InputError(f"There is nothing to judge the labels by; send {', '.join([*learnt, *own])} or items.")
    if request.text_embeddings and request.texts is None:
        raise InputError("text_embeddings is set without texts; send the texts too.")


def _with_texts_apart(
    features: pa.Table | None, texts: list[str] | None, limits: Limits
) -> tuple[pa.Table | None, list[str] | None]:
    is_text = [kind_of(column) is Kind.TEXT for column in features.columns] if features else []
    if features is None or not any(is_text):
        return features, texts
    whole = joined([*([texts] if texts else []), *(one.to_pylist() for one in compress(features.columns, is_text))])
    check_lengths(whole, limits)
    return None if all(is_text) else features.select(np.flatnonzero(np.logical_not(is_text)).tolist()), whole


def _checked(embeddings: Embeddings, field: str, rows: int, limits: Limits) -> Embeddings:
    vectors = as_numbers(as_array(embeddings.values, field, limits), field)
    check_length(field, len(vectors), rows)
    skipped = [row.index for row in embeddings.skipped]
    is_usable = vectors.ndim == 2 and vectors.size and all(0 <= row < rows for row in skipped)
    if not is_usable or (field == "text_embeddings" and np.isnan(vectors).any()):
        raise InputError(f"{field} does not fit the labels; send what embed_images or embed_texts gave for their rows.")
    return replace(embeddings, values=vectors)  # type: ignore[arg-type]


def read_marks(marks: Any, field: str, rows: int, limits: Limits) -> Mask:
    """A boolean for each row. Without any, no row is marked."""
    if marks is None:
        return np.zeros(rows, dtype=bool)
    numbers = as_numbers(as_column(marks, field, "send true or false for each row", limits), field)
    check_length(field, len(numbers), rows)
    if (is_other := ~np.isin(numbers, (0, 1))).any():
        raise InputError(f"{field}[{is_other.argmax()}] is neither true nor false; send one of them for each row.")
    return np.asarray(numbers == 1)
