"""Whatever a user points at, told apart: a table, a list of images, class folders or a detection set."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from labelsieve.api.results import Notice
from labelsieve.errors import InputError
from labelsieve.io.class_names import class_names
from labelsieve.io.images.image_set import ImageFiles, ImageSet, files_in, splits_in
from labelsieve.io.images.lists import JUDGED_WITHOUT, ImageColumns
from labelsieve.io.labelled_table import LabelledTable
from labelsieve.io.options import TableOptions
from labelsieve.io.table_file import TableFile, read_table_file
from labelsieve.io.votes import with_a_row_for_each_vote
from labelsieve.limits import LIBRARY_LIMITS, Limits
from labelsieve.phrases import listed

DEFAULT_LABEL = "label"
# A column's name, or one for each annotator.
Label = str | Sequence[str] | None
_METADATA_FILES = ("metadata.csv", "metadata.jsonl", "metadata.parquet")


@dataclass(frozen=True)
class Source:
    """A list of images has both parts. Without a table, the images are an `ImageSet`, which has the labels."""

    table: LabelledTable | None
    images: ImageFiles | None
    warnings: list[Notice] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.table.file.rows if self.table else len(self.images.names if self.images else ())


def read_source(path: Path, label: Label, options: TableOptions) -> Source:
    # The readers of image sets are imported late, because a table needs none of their libraries.
    if path.is_dir() or path.suffix in (".yaml", ".yml"):
        return _from_folder(path if path.is_dir() else path.parent, label, options)
    content = path.read_bytes()
    if path.suffix.lower() == ".json":
        from labelsieve.io.images import coco

        if coco.is_coco(content):
            return Source(None, coco.read_coco(path.parent, [Path(path.name)]))
    return read_content(content, label, options, LIBRARY_LIMITS, path)


def read_content(
    content: bytes, label: Label, options: TableOptions, limits: Limits, path: Path | None = None
) -> Source:
    """Without its `path`, a file cannot lead to any other."""
    return source_of_table(read_table_file(content, _first_of(label), options, limits), label, options, path)


@contextmanager
def about_the_reference() -> Iterator[None]:
    """Says which of two inputs a refusal is of."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"In the reference: {error}") from None


def read_image_set(path: Path, label: str | None = None, options: TableOptions | None = None) -> ImageSet:
    source = read_source(path, label, options or TableOptions())
    if source.images is None:
        cause = source.warnings[0].message if source.warnings else "No column names images; name one with --images."
        raise InputError(cause.removesuffix(JUDGED_WITHOUT))
    return _with_classes(source)


def describes_images(files: list[Path]) -> bool:
    """Whether a folder seems to have its labels in a list or in annotations, going by its files' names alone."""
    from labelsieve.io.images import coco, yolo

    return bool(coco.named_as_annotations(files) or yolo.label_files_in(files)) or any(
        path.name in _METADATA_FILES for path in files
    )


def _with_classes(source: Source) -> ImageSet:
    if isinstance(source.images, ImageSet):
        return source.images
    assert source.table and source.images
    images = ImageSet(**vars(source.images), labels=source.table.class_labels())
    return replace(images, assumed=source.table.assumed + images.assumed)


def _first_of(label: Label) -> str:
    return label if isinstance(label, str) else label[0] if label else DEFAULT_LABEL


def source_of_table(file: TableFile, label: Label, options: TableOptions, path: Path | None) -> Source:
    if label and not isinstance(label, str) and len(label) > 1:
        file, label, options = with_a_row_for_each_vote(file, label, options)
    columns = ImageColumns(file, path, options)
    warnings = columns.unfound()
    if not label and not file.has(DEFAULT_LABEL) and columns.column is not None and len(file.names) == 2:
        label = file.names[1 - columns.column]
    table = LabelledTable(file, _first_of(label), options)
    if columns.column is None or columns.column == table.label_column:
        return Source(table, None, warnings)
    table.has_images = True
    for column, note in columns.describing.items():
        table.ignore(column, note)
    return Source(table, columns.read(), warnings)


def _from_folder(folder: Path, label: Label, options: TableOptions) -> Source:
    from labelsieve.io.images import coco, folders, yolo

    files = files_in(folder)
    if annotations := coco.coco_files_in(folder, files):
        return Source(None, coco.read_coco(folder, annotations))
    if (label_files := yolo.label_files_in(files)) and yolo.has_boxes(folder, label_files):
        return Source(None, yolo.read_yolo(folder, files, label_files))
    lists = {
        path: file
        for path in files
        if path.name in _METADATA_FILES
        and (file := read_table_file((folder / path).read_bytes(), "file_name", options)).has("file_name")
        and file.has(_first_of(label))
    }
    if not lists:
        return Source(
            None, folders.read_folder(folder, {one: folder / one for one in files}, is_exact=options.exact_names)
        )

    options = replace(options, images=options.images or "file_name")
    sources = {path: source_of_table(file, label, options, folder / path) for path, file in lists.items()}
    told = Notice("metadata", f"Took the labels from {listed([path.as_posix() for path in lists], 4)}.")
    inputs = [folder / path for path in lists]
    if len(lists) > 1:
        return Source(None, replace(_joined(sources, options), assumed=[told], other_inputs=inputs))
    [source] = sources.values()
    assert source.images
    return replace(source, images=replace(source.images, assumed=[told, *source.images.assumed], other_inputs=inputs))


def _joined(sources: dict[Path, Source], options: TableOptions) -> ImageSet:
    sets = {path.parent: _with_classes(source) for path, source in sources.items()}
    names = [(folder / name).as_posix() for folder, one in sets.items() for name in one.names]
    labels = pa.chunked_array([[label or "" for one in sets.values() for label in one.labels]])
    return ImageSet(
        names=names,
        sources=[source for one in sets.values() for source in one.sources],
        labels=class_names(labels, is_exact=options.exact_names, is_typed=True).names,
        splits=splits_in(names),
    )
