"""Typed columns as the one matrix of numbers from which every model's design is made."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from labelsieve.arrays import Array, Floats, Mask
from labelsieve.data.columns import Kind, kind_of, numbers_of


@dataclass(frozen=True)
class FeatureMatrix:
    """NaN marks a gap. A category is its position, so its spelling has no effect, and a time is seconds since 1970.

    With `is_embedding`, no single column means much, and distances mean a lot.
    """

    values: Floats
    is_category: Mask
    is_time: Mask
    is_embedding: bool = False

    @classmethod
    def of(cls, table: pa.Table) -> "FeatureMatrix":
        columns = sorted(table.columns, key=lambda column: kind_of(column) is Kind.CATEGORY)
        blocks = list(map(numbers_of, columns))
        kinds = np.repeat(np.array(list(map(kind_of, columns))), [block.shape[1] for block in blocks])
        values = blocks[0] if len(blocks) == 1 else np.hstack(blocks)
        return cls(values, kinds == Kind.CATEGORY, kinds == Kind.TIME, bool((kinds == Kind.EMBEDDING).all()))

    @classmethod
    def of_numbers(cls, values: Floats) -> "FeatureMatrix":
        return cls(values, *np.zeros((2, values.shape[1]), dtype=bool))

    @property
    def identity(self) -> tuple[Array | bool, ...]:
        """For a cache key."""
        return self.values, self.is_category, self.is_time, self.is_embedding

    def take(self, rows: Mask) -> "FeatureMatrix":
        return self if rows.all() else replace(self, values=self.values[rows])

    def without(self, columns: Mask) -> "FeatureMatrix":
        kept = ~columns
        return FeatureMatrix(self.values[:, kept], self.is_category[kept], self.is_time[kept], self.is_embedding)
