"""The corrected set, as a CSV or as a new folder of copies."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from labelsieve.atomic import new_folder, write_atomically
from labelsieve.io.csv_writer import as_csv
from labelsieve.io.images.image_set import ImageSet
from labelsieve.io.outputs import check_new_folder, check_outputs, mode_for_copies_of
from labelsieve_service.review.corrections import Corrections
from labelsieve_service.review.session import corrected_labels


def corrected_csv(images: ImageSet, corrections: Corrections, beside: Path | None) -> bytes:
    """Discarded images are left out. Paths lead from the folder `beside`, or are absolute without one."""
    rows = list(_kept(images, corrections))
    paths = [Path(os.path.relpath(path, beside)) if beside else path.absolute() for path, _, _ in rows]
    # With ./ before it, a path that starts like a formula needs no apostrophe, and still opens.
    names = [path.as_posix() if path.as_posix()[0] not in "=+-@" else f"./{path.as_posix()}" for path in paths]
    return as_csv([("path", names), ("label", [row[1] for row in rows]), ("given", [row[2] for row in rows])])


def export(images: ImageSet, corrections: Corrections, source: Path, target: Path) -> int:
    """Returns how many images the corrected set has."""
    if target.suffix.lower() == ".csv":
        check_outputs([target], [source, *images.paths])
        write_atomically(target, corrected_csv(images, corrections, target.parent), mode_for_copies_of(source))
        return len(list(_kept(images, corrections)))
    check_new_folder(target, source)
    present = [(path, label) for path, label, _ in _kept(images, corrections) if path.is_file()]
    with new_folder(target, source.stat().st_mode | 0o700 if source.is_dir() else 0o777) as draft:
        for path, label in present:
            folder = draft / _folder_name(label)
            folder.mkdir(exist_ok=True)
            copy, number = folder / path.name, 1
            while copy.exists():  # 001.png of one class may now sit beside 001.png of another
                number += 1
                copy = folder / f"{path.stem}-{number}{path.suffix}"
            shutil.copy2(path, copy)
    return len(present)


def _kept(images: ImageSet, corrections: Corrections) -> Iterator[tuple[Path, str | None, str | None]]:
    """Each image's path, label and given label."""
    for path, label, given in zip(images.paths, corrected_labels(images, corrections), images.labels, strict=True):
        if label is not None or given is None:
            yield path, label, given


def _folder_name(label: str | None) -> str:
    """A class is one visible folder, whatever its name. An image without a label stays outside the classes."""
    if label is None:
        return ""
    name = label.replace("/", "%2F").replace("\\", "%5C").replace("\0", "%00")
    return "%2E" + name[1:] if name.startswith(".") else name
