"""A request's rows, encoded by what its first rows show. Those then come out the same whichever rows follow."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes
from labelsieve.data.columns import Kind, kind_of, numbers_of
from labelsieve.data.dataset import Dataset
from labelsieve.learning.calendar import with_calendar
from labelsieve.learning.content import Content
from labelsieve.learning.encoding import MAX_INDICATORS, compressed
from labelsieve.learning.matrix import FeatureMatrix

_TAIL_SHARE = 0.005


@dataclass(frozen=True)
class EncodedRows:
    """`cells` has the table's values. In `familiar`, those unlike any of the `known` first rows' are gaps.

    `linear` has them standardised. `owner` gives the cells' column for each of its own, and `column` the table's.
    """

    known: int
    cells: FeatureMatrix
    familiar: FeatureMatrix
    linear: Floats
    owner: Indexes
    column: Indexes
    content: Content | None

    @classmethod
    def of(cls, dataset: Dataset[Any], rows: Indexes, known: int, *, with_content: bool = True) -> "EncodedRows":
        vectors: list[Array] = [
            one.values[rows] for one in (dataset.embeddings, dataset.text_embeddings) if one is not None
        ]
        blocks, columns = [FeatureMatrix.of_numbers(np.empty((len(rows), 0)))], list[int]()
        for at, column in enumerate(dataset.features.columns if dataset.features else ()):
            if kind_of(column) is Kind.EMBEDDING:
                vectors.append(numbers_of(column)[rows])
            else:
                table = FeatureMatrix.of(dataset.features.select([at]))  # type: ignore[union-attr]
                blocks.append(with_calendar(replace(table, values=table.values[rows])))
                columns += [at] * blocks[-1].values.shape[1]
        is_category = np.concatenate([block.is_category for block in blocks])
        values = [one for block in blocks for one in block.values.T]
        parts = [(_category if kind else _number)(one, known) for one, kind in zip(values, is_category, strict=True)]

        def stacked(part: int) -> Floats:
            return np.column_stack([blocks[0].values, *(one[part] for one in parts)])

        cells = replace(FeatureMatrix.of_numbers(stacked(0)), is_category=is_category)
        owner = np.repeat(np.arange(len(parts)), [one[2].shape[1] for one in parts])
        content = None
        if with_content and (vectors or dataset.texts):
            from labelsieve.learning.ngrams import ngrams_of  # late, because its library takes long to load

            ngrams = None if dataset.texts is None else ngrams_of([dataset.texts[row] for row in rows], known)
            content = Content.of(ngrams, list(vectors), known)
        column_of = np.array(columns, dtype=np.intp)[owner]
        return cls(known, cells, replace(cells, values=stacked(1)), stacked(2), owner, column_of, content)

    @property
    def identity(self) -> tuple[Array, ...]:
        """Of the known rows, for a cache key."""
        content = self.content.take(np.arange(self.known)).identity if self.content else ()
        return self.cells.values[: self.known], self.cells.is_category, *content

    def as_content(self, weights: Floats) -> Content:
        """With the columns as one more embedding. `weights` stretch those of `linear`."""
        content = self.content or Content(None, [])
        if content.parts and not len(weights):
            return content
        columns = Content.of(None, [compressed(self.linear) * weights], self.known)
        return Content(content.ngrams, [*content.vectors, *columns.vectors])


def _number(values: Floats, known: int) -> tuple[Floats, Floats, Floats]:
    """An absurd cell among the known rows is drawn in, so that it cannot bend a line."""
    present = values[:known][~np.isnan(values[:known])]
    if not len(present):
        return values, values * np.nan, np.empty((len(values), 0))
    lowest, low, middle, high, highest = np.quantile(
        present, [0, _TAIL_SHARE, 0.5, 1 - _TAIL_SHARE, 1], method="nearest"
    )
    width = high - low or highest - lowest or 1.0
    bounds = max(lowest - width / 2, low - width), min(highest + width / 2, high + width)
    linear = np.nan_to_num(np.clip(values - middle, -1e9 * min(width, 1e290), 1e9 * min(width, 1e290)) / width)
    linear[:known] = np.nan_to_num((values[:known].clip(*bounds) - middle) / width)
    familiar = np.where((values < bounds[0]) | (values > bounds[1]), np.nan, values)
    return values, familiar, (linear / (linear[:known].std() or 1))[:, None]


def _category(codes: Floats, known: int) -> tuple[Floats, Floats, Floats]:
    """Numbered as the known rows first have them. Any other is a gap."""
    names, firsts, positions = np.unique(codes, return_index=True, return_inverse=True)
    numbers = np.argsort(np.argsort(firsts)).astype(np.float64)
    renumbered = np.where(np.isnan(names) | (firsts >= known), np.nan, numbers)[positions]
    counts = np.bincount(renumbered[:known][~np.isnan(renumbered[:known])].astype(np.intp))
    commonest = np.argsort(-counts, kind="stable")[:MAX_INDICATORS]
    return renumbered, renumbered, 2.0 * np.equal.outer(renumbered, commonest[counts[commonest] > 1])
