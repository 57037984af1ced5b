"""A detection set as an image set: each box is cut out, and those of one picture form a group."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

from PIL import Image

from labelsieve.api.results import Notice
from labelsieve.data.images import UnreadableImage, content_of
from labelsieve.encoders.decoding import decode, stored_size
from labelsieve.encoders.white_levels import UNKNOWN, WhiteLevels, white_levels_of
from labelsieve.errors import InputError
from labelsieve.io.images.image_set import Box, ImageSet, splits_in
from labelsieve.threads import in_parallel

_LARGEST_SIDE, _SMALLEST_SIDE = 512, 2


def picture_of(box: Box, white: WhiteLevels = UNKNOWN) -> Image.Image:
    """Some tools draw on the stored pixels, and ignore how EXIF turns them."""
    content, (width, height) = content_of(box.picture), box.stated_size or (1, 1)
    is_as_stored = width != height and (width, height) == stored_size(content)
    return decode(content, white=white, is_turned=not is_as_stored)


def crops_of(
    boxes: list[Box],
    corrected: Callable[[Mapping[int, str | None]], dict[Path, bytes]],
    annotation_files: list[Path],
    assumed: list[Notice],
) -> ImageSet:
    """The crops are kept in a temporary folder, so that a set need not fit in memory."""
    if not boxes:
        raise InputError(f"{annotation_files[0]} has 0 boxes; give a detection set with boxes and their classes.")
    by_picture = defaultdict(list)
    for index, box in enumerate(boxes):
        by_picture[box.picture].append(index)
    scratch, faults = tempfile.TemporaryDirectory(prefix="labelsieve-"), dict[int, str]()
    crops = [Path(scratch.name, f"{index}.png") for index in range(len(boxes))]
    extents, white = [""] * len(boxes), white_levels_of(list(by_picture))

    def cut(path: Path) -> None:
        try:
            picture = picture_of(boxes[by_picture[path][0]], white)
        except UnreadableImage as error:
            faults.update(dict.fromkeys(by_picture[path], str(error)))
            return
        for index in by_picture[path]:
            shares = (min(1.0, max(0.0, share)) for share in boxes[index].corners)
            left, top, right, bottom = (
                round(share * side) for share, side in zip(shares, picture.size * 2, strict=True)
            )
            extents[index] = f"{left} {top} {right - left} {bottom - top}"
            if boxes[index].fault or min(right - left, bottom - top) < _SMALLEST_SIDE:
                faults[index] = (
                    boxes[index].fault or f"The box has under {_SMALLEST_SIDE} pixels a side in its picture."
                )
                continue
            crop = picture.crop((left, top, right, bottom))
            crop.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE))
            crop.save(crops[index], compress_level=0)

    in_parallel(cut, by_picture)
    names = [box.picture_name for box in boxes]
    return ImageSet(
        names=names,
        sources=crops,
        labels=[box.label for box in boxes],
        groups=[str(box.picture) for box in boxes],
        splits=splits_in(names),
        places={"box": [box.key for box in boxes], "xywh": extents},
        faults=faults,
        assumed=assumed,
        other_inputs=[*annotation_files, *by_picture],
        corrected=corrected,
        boxes=boxes,
        scratch=scratch,
    )
