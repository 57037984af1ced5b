"""A folder with one subfolder a class, which may lie below splits or a wrapping folder."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from labelsieve.api.results import Notice
from labelsieve.data.images import ImageSource
from labelsieve.encoders.decoding import is_image_file
from labelsieve.errors import InputError
from labelsieve.io.class_names import class_names
from labelsieve.io.grid import TEXT
from labelsieve.io.images.image_set import ImageSet, has_image_ending, is_split, name_in_report, splits_in
from labelsieve.phrases import counted, listed


def read_folder(folder: Path, files: Mapping[Path, ImageSource], *, is_exact: bool) -> ImageSet:
    """`files` go by their paths within the folder."""
    are_images = [has_image_ending(path.name) or (len(path.parts) > 1 and is_image_file(files[path])) for path in files]
    paths = [path for path, is_image in zip(files, are_images, strict=True) if is_image]
    others = [path for path, is_image in zip(files, are_images, strict=True) if not is_image and len(path.parts) > 1]
    depths = _class_depths(paths, 0)
    names = list(map(name_in_report, paths))
    given = [name.split("/")[depths[path]] if path in depths else "" for name, path in zip(names, paths, strict=True)]
    if not any(given):
        raise InputError(
            f"{folder} has 0 images in class folders; put each class's images in a subfolder of its name, "
            "or give a file that lists them with their labels."
        )

    read = class_names(pa.chunked_array([given], TEXT), is_exact=is_exact, is_typed=True)
    assumed = read.assumed
    if above := sorted({name_in_report(Path(*path.parts[:depth])) for path, depth in depths.items() if depth}):
        assumed.append(Notice("class_folders", f"Took the classes from the folders inside {listed(above, 4)}."))
    if others:
        example = name_in_report(others[0])
        assumed.append(Notice("not_data", f"Left out {counted(len(others), 'file')} with no image, such as {example}."))
    return ImageSet(
        names=names,
        sources=[files[path] for path in paths],
        labels=read.names,
        splits=splits_in(names),
        assumed=assumed,
    )


def _class_depths(paths: list[Path], depth: int) -> dict[Path, int]:
    """For each path that has a class, the position of the class's folder in it."""
    by_folder = defaultdict(list)
    for path in paths:
        if len(path.parts) > depth + 1:
            by_folder[path.parts[depth]].append(path)
    have_subfolders = {name for name, inside in by_folder.items() if any(len(one.parts) > depth + 2 for one in inside)}
    splits = set(filter(is_split, by_folder))
    # A train is also a vehicle, so one such name among others makes no split.
    are_splits = len(splits) == len(by_folder) > 1 or (len(splits) > 1 and splits & have_subfolders)
    if are_splits or (len(by_folder) == 1 and have_subfolders):
        return {path: at for inside in by_folder.values() for path, at in _class_depths(inside, depth + 1).items()}
    return {path: depth for inside in by_folder.values() for path in inside}
