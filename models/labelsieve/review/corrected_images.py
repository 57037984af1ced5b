"""A corrected set of images: as a list, as class folders, or as a detection set's annotations."""

import io
import os
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from labelsieve.data.images import ImageSource, content_of
from labelsieve.io.csv_writer import as_csv
from labelsieve.io.images.image_set import ImageSet
from labelsieve.review.opening import Review


def corrected_list(review: Review, beside: Path | None) -> bytes:
    """Paths lead from the folder `beside`, or are absolute without one."""
    assert review.items.source.images
    paths, kept = review.items.source.images.paths, dict(kept_labels(review))
    shown = [(Path(os.path.relpath(paths[row], beside)) if beside else paths[row].absolute()) for row in kept]
    # With ./ before it, a path that starts like a formula needs no apostrophe, and still opens.
    names = [path.as_posix() if path.as_posix()[0] not in "=+-@" else f"./{path.as_posix()}" for path in shown]
    given = [review.items.labels[row] for row in kept]
    return as_csv([("path", names), ("label", list(kept.values())), ("given", given)])


def corrected_folder(review: Review) -> dict[Path, ImageSource]:
    """Each image by its new path. Splits stay apart."""
    images, files = review.items.source.images, dict[Path, ImageSource]()
    assert images
    for row, label in kept_labels(review):
        if isinstance(source := images.sources[row], Path) and not source.is_file():
            continue
        own = source if isinstance(source, Path) else Path(images.names[row])
        folder = Path(_folder_name(images.splits[row] or "") if images.splits else "", _folder_name(label))
        path, number = folder / own.name, 1
        while path in files:  # 001.png of one class may now sit beside 001.png of another
            number += 1
            path = folder / f"{own.stem}-{number}{own.suffix}"
        files[path] = source
    return files


def corrected_annotations(review: Review) -> dict[Path, bytes]:
    images = review.items.source.images
    assert isinstance(images, ImageSet) and images.corrected
    return images.corrected({row: None if label is None else str(label) for row, label in review.changes.items()})


def zipped(files: Mapping[Path, ImageSource]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path, source in files.items():
            archive.writestr(path.as_posix(), content_of(source))
    return content.getvalue()


def kept_labels(review: Review) -> Iterator[tuple[int, str]]:
    changes = review.changes
    for row, given in enumerate(review.items.labels):
        if (label := changes.get(row, given)) is not None:
            yield row, str(label)


def _folder_name(label: str) -> str:
    """A class is one visible folder, whatever its name. An image without a label stays outside the classes."""
    name = label.replace("/", "%2F").replace("\\", "%5C").replace("\0", "%00")
    return "%2E" + name[1:] if name.startswith(".") else name
