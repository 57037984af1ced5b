"""A table's columns, sorted into the label, the features and the rest."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.api.results import Notice
from labelsieve.arrays import Array
from labelsieve.data.columns import arrow_of
from labelsieve.data.texts import is_free_text, joined
from labelsieve.data.times import as_times
from labelsieve.errors import InputError
from labelsieve.io.class_names import ClassNames, class_names
from labelsieve.io.dates import durations_from
from labelsieve.io.decimal_marks import CELLS_TO_POLL
from labelsieve.io.grid import TEXT, holds_files, is_text
from labelsieve.io.numbers import is_number, number_from
from labelsieve.io.options import TableOptions
from labelsieve.io.references import joined_tables
from labelsieve.io.spellings import folded, merged_notices, respellings
from labelsieve.io.table_file import TableFile, Values
from labelsieve.io.tag_sets import holds_lists, tag_sets
from labelsieve.phrases import counted, listed, quoted

_INDEX_NAME = re.compile(r"(?i:index|idx|row|unnamed: 0|__index_level_0__)")
ID_NAME = re.compile(rf"{_INDEX_NAME.pattern}|(?i:(.*[ _.-])?id)|.*[a-z](ID|Id)")
# This many texts, all different, are ids or notes however they are spelled.
_PLAINLY_DISTINCT = 2000
_LONGEST_ID, _FEWEST_IDS = 40, 10
_ALL_DIFFERENT = "different text in every row"


@dataclass(frozen=True)
class ColumnUse:
    """`use` is label, groups, item, source, number, category, text or ignored."""

    name: str
    use: str
    note: str = ""


_Sorted = tuple[ColumnUse, list[pa.ChunkedArray]]


class LabelledTable:
    """`assumed` grows as the label and the features are read."""

    def __init__(self, file: TableFile, label: str, options: TableOptions | None = None) -> None:
        self.file, self._options = file, (options := options or TableOptions())
        self.assumed, self.tag_separator, self.has_images = file.assumed, options.tags, False
        self.label_column = self.file.find(label)
        self.label_name = self.file.names[self.label_column]
        keys = {"groups": options.groups, "item": options.item, "source": options.source}
        self._keys = {use: file.find(name) for use, name in keys.items() if name is not None}
        if self.label_column in self._keys.values():
            raise InputError(
                f"Column {self.label_name!r} is the label, so it cannot also be the groups, item or source."
            )
        self._text_columns = {file.find(name) for name in options.text}
        self._ignored = {file.find(name): "as asked" for name in options.ignore}
        self._missing_words = set(map(folded, options.missing))
        numbers = (number_from(code, decimal_comma="," in code) for code in options.missing)
        self._missing_numbers = [number for number in numbers if number is not None]

    @property
    def label_names(self) -> list[str]:
        """The label's column or, as the file names them, each annotator's."""
        columns = self.file.label_columns
        return [self.label_name] if columns is None else [self.file.whole.names[at] for at in np.unique(columns)]

    @property
    def has_items(self) -> bool:
        return "item" in self._keys

    def keys(self, use: str) -> list[str | None] | None:
        """Each row's groups, item or source. An item's name is an id, and is taken as it is written."""
        if use not in self._keys:
            return None
        if use == "item":
            return [name or None for name in self.file.texts(self._keys[use]).to_pylist()]
        return self._names_in(self._keys[use]).names

    def joined_with(self, reference: "LabelledTable") -> "LabelledTable":
        """Its rows, and then the reference's. A few new rows could not show how their columns are to be used."""
        file = joined_tables(self.file, reference.file)
        joined = LabelledTable(file, self.label_name, self._options)
        joined.has_images, joined._ignored = self.has_images, dict(self._ignored)
        for at, name in enumerate(file.names):
            if not reference.file.has(name):
                joined._ignored[at] = "not in the reference"
        lacking = [
            use.name for use in reference.uses if use.use in ("number", "category", "text") and not file.has(use.name)
        ]
        if lacking:
            message = f"The reference's {listed(lacking, 4)} cannot be used, since the table has no such column."
            joined.assumed.append(Notice("unread_columns", message))
        return joined

    def ignore(self, column: int, note: str) -> None:
        self._ignored[column] = note
        self.__dict__.pop("_sorted_columns", None)

    @property
    def id_column(self) -> int | None:
        """The first that is named as one or, failing that, has a short text of its own in each row."""
        if self.has_items:
            return self._keys["item"]
        others = [at for at in range(len(self.file.names)) if at not in (self.label_column, *self._keys.values())]
        named = (at for at in others if self._is_named_as_an_id(at) and not holds_files(self.file.grid.columns[at]))
        distinct = (at for at in others if self._has_short_distinct_texts(at))
        return next(chain(named, distinct), None)

    @cached_property
    def parsed_labels(self) -> Values:
        """Numbers, dates or durations, and any word or missing-value code as it stands."""
        values = self._finite_values(self.label_column)
        self.assumed += values.assumed
        if values.words is not None and np.isnan(values.numbers).all():
            seconds = durations_from(values.words)
            return values if seconds is None else Values(seconds, time_kind="duration")
        return values

    def numeric_labels(self) -> Array:
        """A stray word among the numbers counts as no label."""
        labels = self._cleaned(self.parsed_labels)
        if labels.time_kind:
            return as_times(labels.numbers, labels.time_kind)
        if labels.words is not None and _count_of(labels.words) > np.isfinite(labels.numbers).sum():
            row = pc.index(labels.words.is_valid(), True).as_py()
            raise InputError(
                f"Column {self.label_name!r} holds text ({self.file.texts(self.label_column)[row].as_py()[:40]!r} on "
                f"line {self.file.grid.lines[row]}); name a column of numbers, or use `labelsieve detect` for classes."
            )
        if labels.words is not None:
            self._note_words_among_numbers(self.label_column, labels.words, "those rows are skipped")
        return labels.numbers

    def class_labels(self) -> list[str | None]:
        read = self._names_in(self.label_column)
        names = read.names
        self.assumed += read.assumed
        distinct = {name for name in set(names) if name}
        if sum(is_number(name) and ("." in name or "," in name) for name in distinct) > 20:
            raise InputError(f"Column {self.label_name!r} holds measurements, not classes; use `labelsieve filter`.")
        codes = {name for name in distinct if folded(name) in self._missing_words}
        return [None if name in codes else name for name in names] if codes else names

    @cached_property
    def has_tags(self) -> bool:
        cells = self.file.grid.columns[self.label_column]
        return self._options.tags is not None or (is_text(cells) and holds_lists(self.file.sample(self.label_column)))

    def tag_labels(self) -> list[list[str] | None]:
        sets, assumed = tag_sets(
            self.file.texts(self.label_column), self._options.tags, is_exact=self._options.exact_names
        )
        self.assumed += assumed
        return sets

    @property
    def features(self) -> pa.Table | None:
        """A column of numbers with some words among them is two columns here."""
        named = [(use.name, part) for use, parts in self._sorted_columns if use.use != "text" for part in parts]
        return pa.table([part for _, part in named], names=[name for name, _ in named]) if named else None

    @property
    def texts(self) -> list[str] | None:
        columns = [parts[0].to_pylist() for use, parts in self._sorted_columns if use.use == "text"]
        return joined(columns) if columns else None

    @property
    def uses(self) -> list[ColumnUse]:
        return [use for use, _ in self._sorted_columns]

    @cached_property
    def _sorted_columns(self) -> list[_Sorted]:
        """With nothing else to judge by, single words and names are text too."""
        found = [self._sorted(column, name) for column, name in enumerate(self.file.names)]
        if not self.has_items and not any(parts for _, parts in found) and not self.has_images:
            for at, (use, _) in enumerate(found):
                if use.note == _ALL_DIFFERENT and not self._is_named_as_an_id(at):
                    found[at] = ColumnUse(use.name, "text"), [self.file.texts(at)]
        return found

    def _sorted(self, column: int, name: str) -> _Sorted:
        if key := next((use for use, at in {"label": self.label_column, **self._keys}.items() if at == column), None):
            return ColumnUse(name, key), []
        if column in self._ignored:
            return ColumnUse(name, "ignored", self._ignored[column]), []
        if column in self._text_columns:
            return ColumnUse(name, "text"), [self.file.texts(column)]
        if holds_files(cells := self.file.grid.columns[column]):
            return ColumnUse(name, "ignored", "files"), []
        values = Values.of_words(cells) if self.file.is_codes(column) else self._finite_values(column)
        values = self._cleaned(values)
        if self._is_free_text(values):
            return ColumnUse(name, "text"), [self.file.texts(column)]
        values = self._respelled(values, name)
        self.assumed += values.assumed
        numbers, words, rows = values.numbers, values.words, self.file.rows
        filled, texts = rows - int(np.count_nonzero(np.isnan(numbers))), _count_of(words)
        distinct_texts = len(words.dictionary) if words is not None else 0
        if not filled + texts:
            return ColumnUse(name, "ignored", "empty"), []
        if (numbers == numbers[0]).all() or (texts == rows and distinct_texts == 1):
            return ColumnUse(name, "ignored", "constant"), []
        if values.time_kind == "date":
            return ColumnUse(name, "number", "dates"), [arrow_of(as_times(numbers, "date"))]
        if (
            self._is_named_as_an_id(column)
            and not (numbers % 1).any()
            and len(np.unique(numbers)) >= self._distinct_rows
        ):
            return ColumnUse(name, "ignored", "an id"), []  # in a file sorted by label, it would give the label away
        parts = ([arrow_of(numbers)] if filled else []) + ([pa.chunked_array([words])] if texts else [])
        if texts <= filled:
            self._note_words_among_numbers(column, words, "they count as categories")
            return ColumnUse(name, "number", f"{counted(texts, 'cell')} of text" if texts else ""), parts
        distinct = distinct_texts + len(np.unique(numbers[~np.isnan(numbers)]))
        if distinct in (filled + texts, self._distinct_rows) and distinct > 1:
            return ColumnUse(name, "ignored", _ALL_DIFFERENT), []
        return ColumnUse(name, "category", f"{distinct:,} values"), parts

    def _is_free_text(self, values: Values) -> bool:
        texts = _count_of(values.words)
        if values.words is None or texts <= np.isfinite(values.numbers).sum():
            return False
        return is_free_text(values.words.dictionary, min(texts, self._distinct_rows))

    @cached_property
    def _distinct_rows(self) -> int:
        return len(set(items)) if (items := self.keys("item")) else self.file.rows

    def is_named_as_an_index(self, column: int) -> bool:
        name = self.file.names[column]
        is_unnamed_first = self.file.grid.has_header and column == 0 and name == "1"
        return is_unnamed_first or bool(_INDEX_NAME.fullmatch(name))

    def _is_named_as_an_id(self, column: int) -> bool:
        return self.is_named_as_an_index(column) or bool(ID_NAME.fullmatch(self.file.names[column]))

    def _has_short_distinct_texts(self, column: int) -> bool:
        if not is_text(self.file.grid.columns[column]) or self.file.is_mostly_numbers(column):
            return False
        sample = self.file.sample(column)
        is_distinct = len(sample.unique()) == min(self.file.rows, CELLS_TO_POLL) >= _FEWEST_IDS
        return is_distinct and pc.max(pc.utf8_length(sample)).as_py() <= _LONGEST_ID and not self.file.is_times(column)

    def _names_in(self, column: int) -> ClassNames:
        is_typed = pa.types.is_dictionary(self.file.grid.columns[column].type)
        return class_names(self.file.texts(column), is_exact=self._options.exact_names, is_typed=is_typed)

    def _note_words_among_numbers(self, column: int, words: pa.Array | None, outcome: str) -> None:
        if words is not None and (count := _count_of(words)):
            row = pc.index(words.is_valid(), True).as_py()
            example = f"{quoted(words[row].as_py())} on line {self.file.grid.lines[row]}"
            message = f"No number in {counted(count, 'cell')} of {self.file.names[column]!r}, such as {example}"
            self.assumed.append(Notice("unread_cells", f"{message}; {outcome}."))

    def _cleaned(self, values: Values) -> Values:
        """Declared codes become gaps."""
        numbers, words = values.numbers, values.words
        if self._missing_numbers and not values.time_kind:
            numbers = np.where(np.isin(numbers, self._missing_numbers), np.nan, numbers)
        if words is not None and self._missing_words:
            distinct = words.dictionary.to_pylist()
            words = _renamed(words, [None if folded(word) in self._missing_words else word for word in distinct])
        return replace(values, numbers=numbers, words=words)

    def _respelled(self, values: Values, name: str) -> Values:
        """North, NORTH and north are one category."""
        words = values.words
        if words is None or self._options.exact_names or _count_of(words) == len(words.dictionary) > _PLAINLY_DISTINCT:
            return values
        distinct = words.dictionary.to_pylist()
        counts = np.bincount(words.indices.drop_null().to_numpy(), minlength=len(distinct))
        if not (merged := respellings([distinct[at] for at in np.argsort(-counts, kind="stable")])):
            return values
        words = _renamed(words, [merged.get(word, word) for word in distinct])
        return replace(values, words=words, assumed=values.assumed + merged_notices(merged, repr(name)))

    def _finite_values(self, column: int) -> Values:
        values = self.file.values(column)
        if (is_infinite := np.isinf(values.numbers)).any():
            row = int(is_infinite.argmax())
            raise InputError(
                f"Row {row + 1} (line {self.file.grid.lines[row]}) has an infinite {self.file.names[column]!r}; "
                "write a finite number, or leave the cell empty."
            )
        return values


def _renamed(words: pa.DictionaryArray, names: list[str | None]) -> pa.DictionaryArray:
    return pa.array(names, TEXT).dictionary_encode().take(words.indices)


def _count_of(words: pa.Array | None) -> int:
    return 0 if words is None else int(len(words) - words.null_count)
