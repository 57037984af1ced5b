"""A source as items to decide on, each with a name, a content and a label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from labelsieve.api.declaration import name_of
from labelsieve.arrays import Floats
from labelsieve.io.images.image_set import ImageSet
from labelsieve.io.sources import Source
from labelsieve.review.contents import Hashes, hashes_of, mixed
from labelsieve.review.corrections import Item, Label, LabelKind
from labelsieve.review.labels import labels_of_numbers


@dataclass(frozen=True)
class Items:
    source: Source
    kind: LabelKind
    contents: Hashes

    @property
    def holds_numbers(self) -> bool:
        return self.kind not in ("classes", "tags")

    @cached_property
    def numbers(self) -> Floats:
        """In seconds, for dates and durations."""
        assert self.source.table
        return self.source.table.parsed_labels.numbers

    @cached_property
    def labels(self) -> Sequence[Label]:
        table, images = self.source.table, self.source.images
        if table is None:
            assert isinstance(images, ImageSet)
            return [label or "" for label in images.labels]
        if self.kind == "tags":
            return ["" if tags is None else sorted(tags) for tags in table.tag_labels()]
        if self.kind == "classes":
            return [label or "" for label in table.class_labels()]
        labels = self.as_labels(self.numbers)
        if (words := table.parsed_labels.words) is not None:
            labels = [label or word or "" for label, word in zip(labels, words.to_pylist(), strict=True)]
        return labels

    @property
    def fixed_type(self) -> pa.DataType | None:
        """Of the labels' column, if it can hold nothing else."""
        table = self.source.table
        return table.file.grid.columns[table.label_column].type if table and table.file.grid.has_fixed_types else None

    @property
    def must_be_whole(self) -> bool:
        return self.fixed_type is not None and bool(pa.types.is_integer(self.fixed_type))

    def as_labels(self, numbers: Floats) -> list[str]:
        """Fifteen digits survive a spreadsheet, and hide the noise of arithmetic. A float32 has seven."""
        digits = 7 if self.fixed_type == pa.float32() else 15
        return labels_of_numbers(numbers.round() if self.must_be_whole else numbers, self.kind, digits)

    @cached_property
    def classes(self) -> list[str]:
        """Or tags."""
        labels = () if self.holds_numbers else self.labels
        return sorted({name for label in labels for name in names_in(label)})

    def name(self, row: int) -> str:
        table, images = self.source.table, self.source.images
        if isinstance(images, ImageSet) and images.boxes:
            return f"{images.names[row]}, box {images.boxes[row].key}"
        if table and table.file.row_numbers is not None and table.file.label_columns is not None:
            place = images.names[row] if images else f"row {table.file.row_numbers[row]}"
            return f"{place}, {table.file.whole.names[table.file.label_columns[row]]}"
        return images.names[row] if images else f"row {row + 1}"

    def item(self, row: int) -> Item:
        content, given = int(self.contents[row]), self.labels[row]
        copies = self._copies[content, name_of(given)] if self._is_repeated[row] else 1
        return Item(path=self.name(row), given=given, content=f"{content:016x}", copies=copies, row=row)

    def rows_of(self, content: str) -> list[int]:
        order, ordered = self._by_content
        wanted = np.uint64(int(content, 16))
        return list(order[ordered.searchsorted(wanted) : ordered.searchsorted(wanted, "right")].tolist())

    @cached_property
    def edition(self) -> str:
        """Changes with the items' order too, so that a row's position means the same within one edition."""
        return f"{hashes_of([self.contents.tobytes() + self._label_hashes.tobytes()])[0]:016x}"

    @cached_property
    def digest(self) -> str:
        """Changes with any content or label, but not with the order, the items' names or the classes' names."""
        labels = self._label_hashes
        if self.kind == "classes":
            _, codes = np.unique(labels, return_inverse=True)
            np.add.at(by_members := np.zeros(codes.max() + 1, np.uint64), codes, self.contents)
            labels = by_members[codes]
        return f"{mixed(self.contents ^ mixed(labels)).sum():016x}"

    @cached_property
    def _label_hashes(self) -> Hashes:
        names = list(map(name_of, self.labels))
        codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
        return hashes_of(codes)[list(map(codes.__getitem__, names))]

    @cached_property
    def _by_content(self) -> tuple[np.ndarray, Hashes]:
        order = np.argsort(self.contents, kind="stable")
        return order, self.contents[order]

    @cached_property
    def _is_repeated(self) -> np.ndarray:
        _, codes, counts = np.unique(self.contents, return_inverse=True, return_counts=True)
        return np.asarray(counts[codes] > 1)

    @cached_property
    def _copies(self) -> Counter[tuple[int, str]]:
        repeated = np.flatnonzero(self._is_repeated).tolist()
        return Counter((int(self.contents[row]), name_of(self.labels[row])) for row in repeated)


def names_in(label: Label) -> list[str]:
    return label if isinstance(label, list) else [label] * bool(label)
