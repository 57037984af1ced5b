"""Labelled images on disk: a folder with one subfolder a class, or a CSV of paths and labels."""

import os
from dataclasses import dataclass
from pathlib import Path

from labelsieve.errors import InputError
from labelsieve_service.files.table_file import read_table_file

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "@eadir"}


@dataclass(frozen=True)
class ImageSet:
    """`names` are the paths as the report gives them; `paths` are where the files are."""

    names: list[str]
    paths: list[Path]
    labels: list[str | None]


def read_image_set(source: Path) -> ImageSet:
    return _from_folder(source) if source.is_dir() else _from_list(source)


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
        names=[path.as_posix() for path in paths],
        paths=[folder / path for path in paths],
        labels=[_as_text(path.parts[0]) if len(path.parts) > 1 else None for path in paths],
    )


def _from_list(file: Path) -> ImageSet:
    table = read_table_file(file, "path")
    names, labels = table.columns[table.find("path")], table.columns[table.find("label")]
    return ImageSet(
        names, [file.parent / name.replace("\\", "/") for name in names], [label or None for label in labels]
    )


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _SYSTEM_FILES


def _looks_like_image(path: Path) -> bool:
    """An image beside the class folders is listed as having no label; a read-me or an earlier report is not."""
    return path.suffix.lower() in {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".ppm", ".avif"}


def _as_text(name: str) -> str:
    """A file name need not be valid text, and a class must be."""
    return os.fsencode(name).decode(errors="backslashreplace")
