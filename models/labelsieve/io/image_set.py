"""Labelled images on disk: a folder with one subfolder a class, or a CSV of paths and labels."""

import os
from dataclasses import dataclass
from pathlib import Path

from labelsieve.errors import InputError
from labelsieve.io.class_names import class_names
from labelsieve.io.header import folded
from labelsieve.io.table_file import TableFile, read_table_file

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "@eadir"}


@dataclass(frozen=True)
class ImageFiles:
    """`names` are the paths as the report gives them; `paths` are where the files are."""

    names: list[str]
    paths: list[Path]


@dataclass(frozen=True)
class ImageSet(ImageFiles):
    labels: list[str | None]


def read_image_set(source: Path, label: str = "label") -> ImageSet:
    return _from_folder(source) if source.is_dir() else _from_list(source, label)


def images_named_in(table: TableFile, file: Path) -> ImageFiles | None:
    """Those of the `path` column, if the table has one and it names images."""
    for column, name in enumerate(table.names):
        if folded(name) == "path" and any(
            _looks_like_image(Path(one)) for one in table.texts(column)[:100].to_pylist()
        ):
            return _beside(file, table.texts(column).to_pylist())
    return None


def _beside(file: Path, names: list[str]) -> ImageFiles:
    return ImageFiles(names, [file.parent / name.replace("\\", "/").replace("\0", "") for name in names])


def _from_folder(folder: Path) -> ImageSet:
    paths = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent).resolve()
        # A link to a folder above itself would never end.
        folders[:] = [
            name for name in folders if _is_visible(name) and not here.is_relative_to((here / name).resolve())
        ]
        paths += [Path(parent, name).relative_to(folder) for name in files if _is_visible(name)]
    paths = sorted(path for path in paths if len(path.parts) > 1 or _looks_like_image(path))
    if not any(len(path.parts) > 1 for path in paths):
        raise InputError(f"{folder} has 0 images in subfolders; put each class's images in a subfolder of its name.")
    return ImageSet(
        names=[_as_text(path.as_posix()) for path in paths],
        paths=[folder / path for path in paths],
        labels=[_as_text(path.parts[0]) if len(path.parts) > 1 else None for path in paths],
    )


def _from_list(file: Path, label: str) -> ImageSet:
    table = read_table_file(file.read_bytes(), "path")
    files = _beside(file, table.texts(table.find("path")).to_pylist())
    return ImageSet(files.names, files.paths, class_names(table.texts(table.find(label))))


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _SYSTEM_FILES


def _looks_like_image(path: Path) -> bool:
    """An image beside the class folders is listed as having no label; a read-me or an earlier report is not."""
    return path.suffix.lower() in {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".ppm", ".avif"}


def _as_text(name: str) -> str:
    """A file name need not be valid text, and a report or a class must be."""
    return os.fsencode(name).decode(errors="backslashreplace")
