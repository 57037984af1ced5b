"""All that a request has to learn from, and which of its rows may not vouch for each other."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelsieve.arrays import Array, Indexes, Mask
from labelsieve.cache import KeyPart
from labelsieve.data.dataset import Dataset
from labelsieve.learning.content import Content
from labelsieve.learning.duplicates import copy_groups, merged_groups
from labelsieve.learning.encoded import EncodedRows
from labelsieve.learning.folds import FEWEST_FOLDS, FOLDS
from labelsieve.learning.matrix import FeatureMatrix


def matrix_of(dataset: Dataset[Any]) -> FeatureMatrix:
    """Of its distinct rows. Images alone are an embedding; texts, and images beside anything else, are `content`."""
    rows = dataset.distinct_rows
    table = None if dataset.features is None else columns_of(dataset)
    outputs = [one for one in (dataset.embeddings, dataset.text_embeddings) if one is not None]
    vectors = [np.asarray(one.values[rows], dtype=np.float64) for one in outputs]
    if dataset.texts is None and not (table and vectors):
        return table or replace(FeatureMatrix.of_numbers(vectors[0]), is_embedding=True)
    if table and table.is_embedding:
        vectors, table = [*vectors, table.values], None
    ngrams = None
    if dataset.texts is not None:
        from labelsieve.learning.ngrams import ngrams_of  # late, because its library takes long to load

        ngrams = ngrams_of([dataset.texts[row] for row in rows])
    content = Content.of(ngrams, vectors)
    components = content.components()
    table = table or FeatureMatrix.of_numbers(np.empty((len(rows), 0)))
    return replace(table.with_columns(components, is_component=True), content=content)


def columns_of(dataset: Dataset[Any]) -> FeatureMatrix:
    """Its table alone, which may have no columns."""
    if dataset.features is None:
        return FeatureMatrix.of_numbers(np.empty((len(dataset.distinct_rows), 0)))
    return FeatureMatrix.of(dataset.features).take(dataset.distinct_rows)


def groups_with_sources(dataset: Dataset[Any]) -> Indexes | None:
    """Each source is a group too. One with most of the rows is the standard, and the others could not judge it."""
    groups, sources = dataset.distinct_groups, dataset.judged_sources
    if sources is None or dataset.items is not None:
        return groups
    rows = len(sources.codes)
    is_loose = (np.bincount(sources.codes) > rows / 2) | np.array([name is None for name in sources.names])
    codes = np.where(is_loose[sources.codes], len(sources.names) + np.arange(rows), sources.codes)
    return merged_groups(groups, codes, FEWEST_FOLDS)


@dataclass(frozen=True)
class Referenced:
    """The judged rows in another `order`, with the reference first."""

    rows: EncodedRows
    order: Indexes
    is_new: Mask
    own_groups: Indexes | None

    @classmethod
    def of(cls, dataset: Dataset[Any]) -> "Referenced":
        is_new, groups = dataset.is_new, dataset.distinct_groups
        order, known = np.argsort(is_new, kind="stable"), int((~is_new).sum())
        if groups is not None:  # numbered anew, so that the new rows have no say
            _, firsts, groups = np.unique(groups[~is_new], return_index=True, return_inverse=True)
            groups = firsts[groups]
        return cls(EncodedRows.of(dataset, dataset.distinct_rows[order], known), order, is_new, groups)

    @property
    def identity(self) -> tuple[KeyPart, ...]:
        return *self.rows.identity, self.own_groups

    def groups(self) -> Indexes | None:
        """Of the reference rows, with their copies."""
        known, content = np.arange(self.rows.known), self.rows.content
        values = np.hstack([self.rows.cells.values[known], *([content.take(known).components()] if content else [])])
        return merged_groups(
            self.own_groups, copy_groups(FeatureMatrix.of_numbers(values), with_near_copies=False), FOLDS
        )

    def in_order(self, values: Array) -> Array:
        """From this order back to the request's."""
        return values[np.argsort(self.order)]
