"""A hash of what each item is, apart from its name, its place and its label."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from blake3 import blake3
from numpy.typing import NDArray

from labelsieve.data.images import ImageSource, UnreadableImage, content_of
from labelsieve.errors import InputError
from labelsieve.io.images.image_set import ImageFiles, ImageSet
from labelsieve.io.labelled_table import LabelledTable
from labelsieve.io.sources import Source
from labelsieve.io.table_file import Values
from labelsieve.io.votes import ROW_AS_ITEM
from labelsieve.progress import steps
from labelsieve.threads import each_in_parallel

Hashes = NDArray[np.uint64]

# Programs that save a table again can change a number's last digits.
_BITS_KEPT = 32


def contents_of(source: Source, known: Sequence[str]) -> tuple[Hashes, list[str]]:
    """Also the columns that make them. Those `known` from earlier go on doing so, whatever has been added since."""
    own = _content_columns(source)
    gone, new = [name for name in known if name not in own], [name for name in own if name not in known]
    # By today's name, the name under which a column is hashed.
    columns = {name: name for name in own if name in known}
    columns |= dict(zip(new, gone, strict=True)) if len(new) == len(gone) else {}
    if not known or 2 * len(columns) < len(known):
        columns = {name: name for name in own if name != ROW_AS_ITEM}
    # A sum, so that the columns' order does not count.
    total = _of_images(source.images) if source.images else np.zeros(source.rows, np.uint64)
    if table := source.table:
        if not known and ROW_AS_ITEM in own and len(np.unique(total + _of_columns(table, columns))) < source.rows:
            columns[ROW_AS_ITEM] = ROW_AS_ITEM
        total += _of_columns(table, columns)
    return total, list(known or columns)


def _content_columns(source: Source) -> list[str]:
    """An image is known by itself and by who labelled it, since the cell that names it changes with its name."""
    if (table := source.table) is None:
        return []
    if source.images:
        return [use.name for use in table.uses if use.use == "source"]
    others = (at for at in range(len(table.file.names)) if at != table.label_column)
    return [table.file.names[at] for at in others if not table.is_named_as_an_index(at)]


def _of_columns(table: LabelledTable, columns: Mapping[str, str]) -> Hashes:
    total = np.zeros(table.file.rows, np.uint64)
    for at, name in enumerate(table.file.names):
        if name in columns:
            total += mixed(
                (_of_rows_votes(table) if name == ROW_AS_ITEM else _of_column(table, at)) ^ hashes_of([columns[name]])
            )
    return total


def _of_rows_votes(table: LabelledTable) -> Hashes:
    """For a file with a column for each annotator, where only the votes tell some rows apart."""
    assert table.file.row_numbers is not None
    votes = mixed(_of_column(table, table.label_column) ^ hashes_of(map(str, table.keys("source") or ())))
    np.add.at(by_row := np.zeros(table.file.row_numbers.max() + 1, np.uint64), table.file.row_numbers, votes)
    return by_row[table.file.row_numbers]


def hashes_of(texts: Iterable[str | bytes]) -> Hashes:
    contents = (one.encode(errors="replace") if isinstance(one, str) else one for one in texts)
    return np.frombuffer(b"".join(blake3(one).digest(8) for one in contents), "<u8").astype(np.uint64)


def mixed(values: Hashes) -> Hashes:
    """The finaliser of SplitMix64."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ (values >> np.uint64(shift))) * np.uint64(factor)
    return values ^ (values >> np.uint64(31))


def _of_images(images: ImageFiles) -> Hashes:
    def hash_of(source: ImageSource) -> np.uint64:
        try:
            return np.uint64(hashes_of([content_of(source)])[0])
        except UnreadableImage:
            return np.uint64(hashes_of([source.name if not isinstance(source, bytes) else ""])[0])

    boxes = images.boxes if isinstance(images, ImageSet) else ()
    sources: Sequence[ImageSource] = [box.picture for box in boxes] or images.sources
    distinct = list(dict.fromkeys(sources))
    found = dict(zip(steps("Reading images", distinct), each_in_parallel(hash_of, distinct), strict=True))
    hashes = np.array([found[source] for source in sources], np.uint64)
    return mixed(hashes ^ hashes_of(map(str, images.places["xywh"]))) if boxes else hashes


def _of_column(table: LabelledTable, column: int) -> Hashes:
    """By what the cells mean, so that 2,50 and 2.5 are the same."""
    try:
        values = table.file.values(column)
    except InputError:  # it holds files, or its numbers can be read in two ways
        values = Values.of_words(table.file.texts(column))
    numbers = np.where(np.isfinite(values.numbers), values.numbers, 0)
    mantissas, exponents = np.frexp(numbers)
    rounded = np.ldexp(np.round(mantissas * 2.0**_BITS_KEPT), exponents - _BITS_KEPT)
    # A long id keeps all its digits. Adding zero makes -0 into 0.
    numbers = np.where(np.abs(numbers) < 2**_BITS_KEPT, rounded, numbers) + 0.0
    hashes = mixed(numbers.view(np.uint64) + np.isfinite(values.numbers))
    if values.words is not None:
        of_words = np.r_[hashes_of(word or "" for word in values.words.dictionary.to_pylist()), np.uint64(0)]
        hashes += of_words[values.words.indices.fill_null(-1).to_numpy()]
    return hashes
