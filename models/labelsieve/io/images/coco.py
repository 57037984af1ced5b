"""Detection sets in COCO's JSON."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import orjson
from pydantic import BaseModel, FiniteFloat, ValidationError

from labelsieve.data.images import UnreadableImage, content_of
from labelsieve.encoders.decoding import stored_size
from labelsieve.errors import InputError
from labelsieve.io.images.boxes import crops_of
from labelsieve.io.images.image_set import Box, ImageSet, name_in_report
from labelsieve.io.images.locator import Locator

_CATEGORY_ID = re.compile(rb'("category_id"\s*:\s*)(-?\d+|"[^"\\]*")')
_LIKELY_NAME = re.compile(r"(?i)annot|coco|instances|result|label|train|val|test")
_Id = int | str


class _Image(BaseModel):
    id: _Id
    file_name: str
    width: FiniteFloat = 0
    height: FiniteFloat = 0


class _Category(BaseModel):
    id: _Id
    name: _Id


class _Annotation(BaseModel):
    id: _Id | None = None
    image_id: _Id
    # Its number among the file's category ids, and its value.
    category_id: tuple[int, _Id]
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | tuple[()] = ()
    iscrowd: bool = False


class _Coco(BaseModel):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Annotation]


@dataclass(frozen=True)
class _File:
    path: Path
    content: bytes
    coco: _Coco

    @classmethod
    def of(cls, path: Path) -> "_File":
        """Each category id is numbered as it is parsed, so that it can be replaced in the text and nothing else is."""
        content, numbers = path.read_bytes(), count()
        numbered = _CATEGORY_ID.sub(lambda match: b"%s[%d,%s]" % (match[1], next(numbers), match[2]), content)
        try:
            return cls(path, content, _Coco.model_validate_json(numbered.removeprefix(b"\xef\xbb\xbf")))
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"][:3])) or "its JSON"
            raise InputError(f"{path} is not a whole COCO file; mend {place} ({fault['msg']}).") from None

    def corrected(self, classes: Mapping[int, str | None]) -> bytes:
        ids = {str(category.name): category.id for category in reversed(self.coco.categories)}
        if unknown := set(filter(None, classes.values())) - set(ids):
            raise InputError(f"{self.path} has no category {min(unknown)!r} to correct a box to; add it to the file.")
        new = {
            self.coco.annotations[at].category_id[0]: orjson.dumps(ids[name]) for at, name in classes.items() if name
        }
        numbers = count()
        content = _CATEGORY_ID.sub(lambda match: match[1] + new.get(next(numbers), match[2]), self.content)
        if all(classes.values()):
            return content
        whole = json.loads(content)
        whole["annotations"] = [one for at, one in enumerate(whole["annotations"]) if classes.get(at, True)]
        return json.dumps(whole).encode()


def is_coco(content: bytes) -> bool:
    """A file of JSON Lines may have the same keys, in many objects."""
    if not content[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") or re.search(rb"\}\s*\n\s*\{", content):
        return False
    return all(key in content for key in (b'"annotations"', b'"categories"', b'"images"'))


def named_as_annotations(files: list[Path]) -> list[Path]:
    likely = (path for path in files if path.suffix == ".json" and len(path.parts) < 3)
    return [path for path in likely if _LIKELY_NAME.search(path.stem) and "keypoints" not in path.stem]


def coco_files_in(folder: Path, files: list[Path]) -> list[Path]:
    return [path for path in named_as_annotations(files) if is_coco((folder / path).read_bytes())]


def read_coco(folder: Path, paths: list[Path]) -> ImageSet:
    """`paths` lead from the folder."""
    files, boxes, starts, assumed = [_File.of(folder / path) for path in paths], list[Box](), [], []
    for file in files:
        locator, cells = Locator(file.path), [image.file_name for image in file.coco.images]
        placement = locator.place(cells)
        if cells and not placement.found:
            raise InputError(f"{file.path} names {cells[0]!r}, which was not found; put the file beside the images.")
        pictures = locator.paths(cells, placement)
        names = [
            name_in_report(one.relative_to(folder)) if len(files) > 1 and one.is_relative_to(folder) else cell
            for one, cell in zip(pictures, cells, strict=True)
        ]
        starts.append(len(boxes))
        boxes += _boxes_of(file, pictures, names)
        assumed += locator.assumed(placement)

    def corrected(classes: Mapping[int, str | None]) -> dict[Path, bytes]:
        return {
            path: file.corrected({at - start: name for at, name in classes.items() if start <= at < end})
            for path, file, start, end in zip(paths, files, starts, [*starts[1:], len(boxes)], strict=True)
        }

    return crops_of(boxes, corrected, [file.path for file in files], assumed)


def _boxes_of(file: _File, pictures: list[Path], names: list[str]) -> list[Box]:
    classes = {str(category.id): str(category.name) for category in file.coco.categories}
    positions = {str(image.id): at for at, image in enumerate(file.coco.images)}
    sizes = list(map(_size_of, file.coco.images, pictures))
    boxes = []
    for number, one in enumerate(file.coco.annotations):
        key = f"#{number + 1}" if one.id is None else str(one.id)
        if (at := positions.get(str(one.image_id))) is None:
            raise InputError(
                f"Annotation {key} of {file.path} is of image {one.image_id}, which is not listed; add it."
            )
        (x, y, across, down), (width, height) = one.bbox or (0, 0, 0, 0), sizes[at]
        corners = x / width, y / height, (x + across) / width, (y + down) / height
        fault = "The box holds a crowd." if one.iscrowd else None
        boxes.append(Box(pictures[at], names[at], key, classes.get(str(one.category_id[1])), corners, sizes[at], fault))
    return boxes


def _size_of(image: _Image, picture: Path) -> tuple[float, float]:
    if image.width > 0 and image.height > 0:
        return image.width, image.height
    try:
        return stored_size(content_of(picture))
    except UnreadableImage:  # its boxes are skipped when they are cut
        return 1, 1
