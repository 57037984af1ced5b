"""Detection sets as YOLO keeps them: for each picture, a text file with a line for each box."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from labelsieve.errors import InputError
from labelsieve.io.images.boxes import crops_of
from labelsieve.io.images.image_set import Box, ImageSet, has_image_ending, name_in_report

_NAME_FILES = re.compile(r"classes\.txt|_darknet\.labels|.*\.names|.*\.ya?ml")
_CLASS = re.compile(rb"[^\s\xef\xbb\xbf]+")


def label_files_in(files: list[Path]) -> dict[Path, Path]:
    """By picture. They lie in labels/ where it lies in images/ or, in a set that names its classes, beside it."""
    present, has_names = set(files), any(_NAME_FILES.fullmatch(path.name) for path in files)
    found = {}
    for picture in (path for path in files if has_image_ending(path.name)):
        parts = picture.with_suffix(".txt").parts
        places = [Path(*parts[:at], "labels", *parts[at + 1 :]) for at, part in enumerate(parts) if part == "images"]
        if label_file := next((one for one in [*places, *[Path(*parts)] * has_names] if one in present), None):
            found[picture] = label_file
    return found


def has_boxes(folder: Path, label_files: dict[Path, Path]) -> bool:
    """A text beside each picture may also be a caption."""
    starts = ((folder / path).read_bytes()[:200].split()[1:5] for path in label_files.values())
    first = next(filter(None, starts), [])
    return len(first) == 4 and all(re.fullmatch(rb"[-+.\deE]+", cell) for cell in first)


def read_yolo(folder: Path, files: list[Path], label_files: dict[Path, Path]) -> ImageSet:
    name_files = sorted((path for path in files if _NAME_FILES.fullmatch(path.name)), key=lambda path: len(path.parts))
    settings = next((one for path in name_files if "names" in (one := _settings_in(folder / path))), {})
    listed = settings.get("names", {})
    names = {
        str(number): str(name) for number, name in (listed.items() if isinstance(listed, dict) else enumerate(listed))
    }
    contents = {path: (folder / path).read_bytes().splitlines(keepends=True) for path in label_files.values()}

    boxes, places = [], []
    for picture, path in label_files.items():
        for at, line in enumerate(contents[path]):
            if cells := line.decode("utf-8-sig", errors="replace").split():
                number, corners = _parsed(cells, "kpt_shape" in settings, f"Line {at + 1} of {folder / path}")
                boxes.append(
                    Box(folder / picture, name_in_report(picture), str(at + 1), names.get(number, number), corners)
                )
                places.append((path, at))

    def corrected(classes: Mapping[int, str | None]) -> dict[Path, bytes]:
        numbers = {name: number for number, name in reversed(names.items())}
        lines = {path: list(content) for path, content in contents.items()}
        for index, name in classes.items():
            path, at = places[index]
            if name is None:
                lines[path][at] = b""
                continue
            if not (number := numbers.get(name, name)).isdecimal():
                raise InputError(f"The set has no class {name!r} to correct a box to; add it to the classes' names.")
            lines[path][at] = _CLASS.sub(number.encode(), lines[path][at], count=1)
        others = [path for path in files if path in name_files or (path.suffix == ".txt" and path not in lines)]
        return {path: b"".join(one) for path, one in lines.items()} | {
            one: (folder / one).read_bytes() for one in others
        }

    return crops_of(boxes, corrected, [folder / path for path in (*contents, *name_files)], [])


def _settings_in(path: Path) -> dict[str, Any]:
    if path.suffix not in (".yaml", ".yml"):
        return {"names": [line.strip() for line in path.read_text("utf-8-sig", errors="replace").splitlines()]}
    try:
        settings = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError:
        raise InputError(f"{path} is not YAML, so the classes' names cannot be read; mend it.") from None
    return settings if isinstance(settings, dict) and isinstance(settings.get("names"), list | dict) else {}


def _parsed(cells: list[str], has_keypoints: bool, place: str) -> tuple[str, tuple[float, float, float, float]]:
    """A class, and then a centre and a size or the points of an outline."""
    try:
        number, *values = map(float, cells)
        x, y, width, height = values[:4]
        if not all(map(math.isfinite, values)) or max(values[:4]) > 2:
            raise ValueError
        if len(values) < 6 or has_keypoints:
            return str(int(number)), (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        across, down = values[0 : len(values) // 2 * 2 : 2], values[1::2]
        return str(int(number)), (min(across), min(down), max(across), max(down))
    except (ValueError, OverflowError):
        raise InputError(
            f"{place} is not a box; write a class's number, and x, y, width and height from 0 to 1."
        ) from None
