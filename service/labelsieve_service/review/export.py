"""Writing the corrected data: a table's own file, a list of images, a new folder of copies, or annotations."""

import mimetypes
import shutil
from collections.abc import Mapping
from pathlib import Path

from labelsieve.atomic import new_folder, write_atomically
from labelsieve.data.images import ImageSource
from labelsieve.errors import InputError
from labelsieve.io.images.image_set import ImageSet
from labelsieve.io.outputs import check_new_folder, check_outputs, format_of, mode_for_copies_of
from labelsieve.review.corrected_images import corrected_annotations, corrected_folder, corrected_list
from labelsieve.review.corrected_table import corrected_table
from labelsieve.review.opening import Review

_TEXTS = (".csv", ".tsv", ".txt")


def export(review: Review, source: Path, target: Path) -> None:
    table, images = review.items.source.table, review.items.source.images
    is_csv, has_boxes = target.suffix.lower() == ".csv", isinstance(images, ImageSet) and bool(images.boxes)
    is_a_file = bool(format_of(target) or mimetypes.guess_type(target.name)[0])
    has_class_files = bool(images and images.paths) and review.items.kind == "classes" and not has_boxes
    has_class_files = has_class_files and not (table and table.has_items)
    listing = images.other_inputs[0] if images and images.other_inputs and source.is_dir() else source

    if has_boxes and source.suffix.lower() == ".json":
        [content] = corrected_annotations(review).values()
        _check_ending(target, target.suffix.lower() == ".json", "the ending .json")
    elif has_boxes:
        _check_ending(target, not is_a_file, "the name of a new folder")
        return _write_folder(corrected_annotations(review), source if source.is_dir() else source.parent, target)
    elif has_class_files and is_csv:
        content = corrected_list(review, target.parent)
    elif has_class_files and not is_a_file:
        return _write_folder(corrected_folder(review), source, target)
    elif table:
        is_a_table = bool(format_of(target)) or not is_a_file or target.suffix.lower() in (*_TEXTS, listing.suffix)
        is_own_format = is_a_table and format_of(target) == format_of(listing)
        _check_ending(target, is_own_format or is_csv, f"the ending {listing.suffix or '.csv'}")
        content = corrected_table(review, values_alone=not is_own_format)
    else:
        return _check_ending(target, False, "the ending .csv, or the name of a new folder")
    check_outputs([target], [source, *(images.paths + images.other_inputs if images else [])])
    return write_atomically(target, content, mode_for_copies_of(source))


def _check_ending(target: Path, fits: bool, remedy: str) -> None:
    if not fits:
        raise InputError(f"This data cannot be written as {target.name}; give --export {remedy}.")


def _write_folder(files: Mapping[Path, ImageSource], source: Path, target: Path) -> None:
    check_new_folder(target, source)
    with new_folder(target, source.stat().st_mode | 0o700 if source.is_dir() else 0o777) as draft:
        for path, content in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copy2(content, draft / path)
            else:
                (draft / path).write_bytes(content)
