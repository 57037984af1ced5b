"""Typed columns as the one matrix of numbers from which every model's design is made."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.data.columns import Kind, kind_of, numbers_of
from labelsieve.learning.content import Content


@dataclass(frozen=True)
class FeatureMatrix:
    """NaN marks a gap. A category is its position, so its spelling has no effect, and a time is seconds since 1970.

    With `is_embedding`, no single column means much, and distances mean a lot. `is_component` marks the columns that
    sum up the `content`.
    """

    values: Floats
    is_category: Mask
    is_time: Mask
    is_component: Mask
    is_embedding: bool = False
    content: Content | None = None

    @classmethod
    def of(cls, table: pa.Table) -> "FeatureMatrix":
        columns = sorted(table.columns, key=lambda column: kind_of(column) is Kind.CATEGORY)
        blocks = list(map(numbers_of, columns))
        kinds = np.repeat(np.array(list(map(kind_of, columns))), [block.shape[1] for block in blocks])
        values = blocks[0] if len(blocks) == 1 else np.hstack(blocks)
        marks = kinds == Kind.CATEGORY, kinds == Kind.TIME, np.zeros(len(kinds), dtype=bool)
        return cls(values, *marks, bool((kinds == Kind.EMBEDDING).all()))

    @classmethod
    def of_numbers(cls, values: Floats) -> "FeatureMatrix":
        unmarked = np.zeros(values.shape[1], dtype=bool)
        return cls(values, unmarked, unmarked, unmarked)

    @property
    def identity(self) -> tuple[Array | bool, ...]:
        """For a cache key."""
        content = self.content.identity if self.content else ()
        return self.values, self.is_category, self.is_time, self.is_embedding, *content

    def take(self, rows: Mask | Indexes) -> "FeatureMatrix":
        """Indexes must be in order."""
        if len(rows) == len(self.values) and (rows.dtype != bool or rows.all()):
            return self
        return replace(self, values=self.values[rows], content=self.content and self.content.take(rows))

    def without(self, columns: Mask) -> "FeatureMatrix":
        marks = {name: getattr(self, name)[~columns] for name in ("is_category", "is_time", "is_component")}
        return replace(self, values=self.values[:, ~columns], **marks)

    def with_columns(self, values: Floats, *, is_category: bool = False, is_component: bool = False) -> "FeatureMatrix":
        count = values.shape[1]
        return replace(
            self,
            values=np.hstack([self.values, values]),
            is_category=np.r_[self.is_category, np.full(count, is_category)],
            is_time=np.r_[self.is_time, np.full(count, False)],
            is_component=np.r_[self.is_component, np.full(count, is_component)],
        )
