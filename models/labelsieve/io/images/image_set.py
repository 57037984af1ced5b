"""What every form of image set is read into."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from labelsieve.api.results import Notice
from labelsieve.data.images import ImageSource

IMAGE_ENDINGS = frozenset(
    f".{ending}"
    for ending in "jpg jpeg jpe jfif mpo png webp bmp gif tif tiff ppm pgm pbm pnm avif heic heif hif".split()  # noqa: SIM905
)
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "@eadir"}
_SPLIT = re.compile(r"(?i)(?<![a-z])(train(ing)?|val(id(ation)?)?|test(ing)?|dev|eval|holdout)(set)?(?![a-z])")


@dataclass(frozen=True)
class Box:
    """`corners` are left, top, right and bottom, as shares of the picture. `key` names it in its annotation file."""

    picture: Path
    picture_name: str
    key: str
    label: str | None
    corners: tuple[float, float, float, float]
    # The width and height that the annotations were made at, where they say.
    stated_size: tuple[float, float] | None = None
    fault: str | None = None


@dataclass(frozen=True, kw_only=True)
class ImageFiles:
    """`names` are as the report gives them, and so are `places`, its further columns."""

    names: list[str]
    sources: Sequence[ImageSource]
    splits: Sequence[str | None] | None = None
    places: Mapping[str, Sequence[object]] = field(default_factory=dict)
    # Why an image is known to be unusable, by its index.
    faults: Mapping[int, str] = field(default_factory=dict)
    assumed: list[Notice] = field(default_factory=list)
    # The files that were read beside `sources`.
    other_inputs: list[Path] = field(default_factory=list)

    @property
    def paths(self) -> list[Path]:
        return [source for source in self.sources if isinstance(source, Path)]


@dataclass(frozen=True, kw_only=True)
class ImageSet(ImageFiles):
    labels: list[str | None]
    groups: list[str] | None = None
    # Of a detection set: from new classes by index, or None to drop, the annotation files by their paths within it.
    corrected: Callable[[Mapping[int, str | None]], dict[Path, bytes]] | None = None
    boxes: Sequence[Box] = ()
    # Holds a temporary folder for as long as `sources` are needed.
    scratch: object = None


def is_split(name: str) -> bool:
    return bool(_SPLIT.search(name))


def splits_in(paths: Sequence[str]) -> list[str | None] | None:
    """For each path, the first folder that is named like a split. None unless there are several."""
    splits = [next(filter(is_split, re.split(r"[\\/]", path)[:-1]), None) for path in paths]
    return splits if len(set(splits) - {None}) > 1 else None


def has_image_ending(name: str) -> bool:
    return name[name.rfind(".") :].lower() in IMAGE_ENDINGS


def is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _SYSTEM_FILES


def files_in(folder: Path) -> list[Path]:
    """All that are visible, relative to the folder and in order."""
    paths = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        here, relative = Path(parent).resolve(), Path(parent).relative_to(folder)
        # A link to a folder above itself would never end.
        folders[:] = [name for name in folders if is_visible(name) and not here.is_relative_to((here / name).resolve())]
        paths += [relative / name for name in files if is_visible(name)]
    return sorted(paths)


def name_in_report(path: Path) -> str:
    """A file name need not be valid text, and a report or a class must be."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")
